// A client that was compiled for a later anygpu.
#define ANYGPU_API_NEEDED 1000
#include <anygpu.hpp>

extern "C" SEXP connect_from_future(SEXP flag) {
  return anygpu::guard([&] {
    const struct Witness {
      int* destroyed;
      ~Witness() { *destroyed = 1; }
    } witness{INTEGER(flag)};
    return Rf_ScalarInteger(anygpu::device_id());
  });
}
