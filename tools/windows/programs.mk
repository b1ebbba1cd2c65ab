# The test program, and the translator that the package's build does not keep.
CORE = $(foreach object,$(OBJECTS),$(if $(findstring /,$(object)),$(object)))
TESTS = $(patsubst %.cpp,%.o,$(wildcard ../tools/windows/*.cpp))

../../check.exe: $(TESTS) $(CORE)
../../translate.exe: $(TRANSLATOR)
../../check.exe ../../translate.exe:
	$(CXX) $(LDFLAGS) -o $@ $^ $(PKG_LIBS)
