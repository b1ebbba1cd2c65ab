# Builds this package's OpenCL kernels for machines with no driver: see ?anygpu::use_anygpu.
all: $(SHLIB)
anygpu-kernels.o: anygpu-kernels.inc
anygpu-kernels.inc: anygpu-always
	"$(R_HOME)/bin$(R_ARCH_BIN)/Rscript" -e "anygpu::translate_kernels('..')"
anygpu-always:
