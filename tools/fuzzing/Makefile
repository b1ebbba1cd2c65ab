# Builds the fuzz target. See tools/fuzz.
FLAGS = -std=c++17 -O1 -g -Isrc -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer,address,undefined \
  -fno-sanitize-recover=all
PARTS = scanner access constant files lexer macros outline predefined preprocessor signature source

vpath %.cpp tools/fuzzing src/kernel src/system

$(WORK)/scanner: $(PARTS:%=$(WORK)/%.o)
	clang++ $(FLAGS) -o $@ $^

$(WORK)/%.o: %.cpp $(wildcard src/kernel/*.h src/system/*.h)
	clang++ $(FLAGS) -c -o $@ $<
