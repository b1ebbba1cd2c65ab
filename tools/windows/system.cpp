// Where Windows differs in its files, its libraries and its standard handles.
#include <windows.h>

#include <cstdio>

#include "harness.h"
#include "kernel/source.h"
#include "opencl/build.h"
#include "opencl/contexts.h"
#include "opencl/quiet.h"
#include "system/files.h"
#include "system/library.h"
#include "system/machine.h"

namespace anygpu {
namespace {

bool write(HANDLE handle, const std::string& text) {
  DWORD written = 0;
  return WriteFile(handle, text.data(), static_cast<DWORD>(text.size()), &written, nullptr) != 0;
}

// PoCL is a Linux library, which writes past Wine. This talks as a Windows driver may: through our
// C runtime, through the standard handles, and through the handles that it saw when it was loaded.
// tools/check-windows fails on any line that gets out.
struct Driver {
  HANDLE first_output = GetStdHandle(STD_OUTPUT_HANDLE);
  HANDLE first_errors = GetStdHandle(STD_ERROR_HANDLE);

  bool talk() const {
    std::fputs("by the stream\n", stdout);
    std::fputs("by the stream\n", stderr);
    std::fflush(nullptr);
    return write(GetStdHandle(STD_OUTPUT_HANDLE), "by the handle\r\n") &&
           write(GetStdHandle(STD_ERROR_HANDLE), "by the handle\r\n") &&
           write(first_output, "by the first handle\r\n") &&
           write(first_errors, "by the first handle\r\n");
  }
};

const Driver& driver() {
  static const Driver loaded = [] {
    const Quiet quiet;
    return Driver();
  }();
  return loaded;
}

void test_quiet() {
  test("the program's own standard handles outlive a quiet call", [] {
    const Driver before;
    driver();
    {
      // A closed handle's number soon names something else, such as NUL.
      const Quiet quiet;
      expect_equal(GetFileType(before.first_errors), FILE_TYPE_DISK, "the kind of the log");
    }
    const Driver after;
    expect(before.first_output == after.first_output, "keeping the output's handle");
    expect(before.first_errors == after.first_errors, "keeping the errors' handle");
    expect(write(before.first_output, "") && write(before.first_errors, ""), "writing to them");
  });

  test("a build is quiet", [] {
    static int talks = 0;
    const auto& context = context_of(1);
    static const auto build = cl::BuildProgram;
    cl::BuildProgram = [](auto... arguments) {
      talks += driver().talk() ? 1 : 0;
      return build(arguments...);
    };
    const std::string text = "kernel void k(global int *x) { x[0] = 1; }";
    expect(build_program(*context, text, "", "k").program != nullptr, "building from source");
    expect(build_program(*context, text, "", "k").program != nullptr, "loading from the cache");
    cl::BuildProgram = build;
    expect_equal(talks, 2, "the times that the driver could talk");
  });

  test("what a driver prints for a kernel is gathered", [] {
    for (int turn = 0; turn < 2; ++turn) {
      const Redirect errors(2);
      Capture capture;
      driver().talk();
      expect_equal(capture.finish(), "by the stream\nby the handle\nby the first handle\n", "it");
    }
  });

  test("a program with no standard handles, like RGui, is left with none", [] {
    const HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    SetStdHandle(STD_ERROR_HANDLE, nullptr);
    { const Quiet quiet; }
    const HANDLE left = GetStdHandle(STD_ERROR_HANDLE);
    SetStdHandle(STD_ERROR_HANDLE, errors);
    expect(left == nullptr, "having none");
  });
}

Source read_source(const std::string& file, const std::string& more = "") {
  Source source;
  SourceReader reader(source, {});
  reader.add_root_file(file);
  reader.add_root_text(more);
  reader.read_includes();
  return source;
}

// tools/check-windows makes Wine's share of this name the working directory.
const std::string share = R"(\\server\share\)" + accented;

void test_paths() {
  for (const std::string& folder : {accented, fs::absolute(fs::u8path(accented)).u8string(), share,
                                    "//server/share/" + accented}) {
    test("a kernel and its include are read from " + folder, [&] {
      const Source source = read_source(folder + "/ядро.cl", R"(#include "corpus\..\größe.h")");
      expect_equal(source.files.size(), 3, "the number of files");
      expect_equal(source.files[0].name, "ядро.cl", "the name");
      expect_equal(source.files[2].text, "#define WIDTH 64\n", "the include");
    });
  }

  test("an include that is not named in UTF-8 is only missing", [] {
    const Source source = read_source(accented + "/ядро.cl", "#if 0\n#include \"\xE9.h\"\n#endif");
    expect(source.files[1].includes.empty(), "finding nothing");
  });

  test("files and libraries on a network share", [] {
    const fs::path folder = fs::u8path(share + "/new/folder");
    expect(make_private_folder(folder), "making a folder");
    expect(replace_file(folder / "a.dll", session.compile("", "")), "writing");
    expect(Library((folder / "a.dll").u8string()).is_open(), "loading");
  });

  test("a file is replaced byte for byte, unless it is in use", [] {
    const fs::path folder = fs::u8path(accented) / "replaced";
    const fs::path file = folder / "a.dll";
    const std::string library = session.compile("", "");
    expect(make_private_folder(folder) && replace_file(file, library), "writing");
    {
      const Library in_use(fs::absolute(file).u8string());
      expect(in_use.is_open() && !replace_file(file, "new"), "being refused");
      expect(read_file(file, SIZE_MAX) == library, "being left whole");
    }
    expect(replace_file(file, "\r\n\x1A\n"), "replacing");
    expect_equal(read_file(file, SIZE_MAX).value(), "\r\n\x1A\n", "the text");
    expect_equal(std::distance(fs::directory_iterator(folder), {}), 1, "the number of files");
  });
}

}  // namespace

void test_system() {
  test_quiet();
  test_paths();

  test("a bare name is not sought beside the program or in the working directory", [] {
    fs::copy_file("host/kernels.dll", "planted.dll");
    expect(Library(fs::absolute("planted.dll").u8string()).is_open(), "loading by its path");
    expect(!Library("planted.dll").is_open(), "being refused");
  });

  test("a damaged library is a problem with a reason", [] {
    expect(replace_file("damaged.dll", "MZ"), "writing");
    const std::string path = fs::absolute("damaged.dll").u8string();
    expect_equal(Library(path).problem(), path + ": Bad EXE format for %1. (error 193)",
                 "the reason");
  });

  test("the machine's cores and memory are Windows' own", [] {
    SYSTEM_INFO system{};
    GetSystemInfo(&system);
    expect_equal(usable_cores(), static_cast<int>(system.dwNumberOfProcessors), "the cores");
    expect(physical_memory() >= size_t{1} << 30, "having a gigabyte");
  });
}

}  // namespace anygpu
