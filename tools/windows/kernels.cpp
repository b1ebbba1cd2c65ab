// Kernels through OpenCL.dll, and the same kernels on the host.
#include <cfenv>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <set>
#include <utility>

#include "harness.h"
#include "kernel/host/run.h"
#include "kernel/program.h"
#include "kernel/values.h"
#include "opencl/contexts.h"
#include "opencl/transfer.h"
#include "system/files.h"

namespace anygpu {
namespace {

using Numbers = std::vector<double>;
// Runs a kernel on (zeros, input), and gives the first.
using Runner = std::function<std::string(Program&, const Signature&, const std::string&, Range)>;

constexpr size_t corpus_length = 4096;

std::unique_ptr<Program> read(const std::string& file) {
  Source source;
  SourceReader reader(source, {});
  reader.add_root_file(file);
  reader.read_includes();
  return std::make_unique<Program>(std::move(source));
}

std::unique_ptr<Program> known_program() { return read(accented + "/ядро.cl"); }

std::string on_device(Program& program, const Signature& signature, const std::string& input,
                      Range range) {
  const auto& context = context_of(1);
  DeviceKernel& kernel = program.on(context, false).kernel(signature.name);
  range.local = kernel.signature().required_group;
  Buffer in(context, input.size());
  Buffer out(context, input.size());
  std::string output(input.size(), '\0');
  out.fill(output.data(), 1);
  upload(in, 0, input.size(),
         [&](void* to, size_t at, size_t bytes) { std::memcpy(to, &input[at], bytes); });
  kernel.launch({{&out}, {&in}}, range);
  download(out, 0, output.size(),
           [&](void* from, size_t at, size_t bytes) { std::memcpy(&output[at], from, bytes); });
  return output;
}

std::string on_host(Program& program, const Signature& signature, const std::string& input,
                    Range range) {
  const HostKernel kernel = program.on_host(false).compiled(signature.name);
  std::copy_n(kernel.code->required_group, 3, range.local.begin());
  std::string output(input.size(), '\0');
  run_on_host(*kernel.code, {HostArgument::array(output.data()), HostArgument::array(input.data())},
              range);
  return output;
}

std::string encoded(const Numbers& numbers, Layout layout) {
  std::string bytes(layout.bytes(numbers.size()), '\0');
  encode({Scalar::f64, const_cast<double*>(numbers.data()), numbers.size()}, layout, bytes.data());
  return bytes;
}

Numbers decoded(const std::string& bytes, Layout layout) {
  Numbers numbers(bytes.size() / layout.bytes(1));
  decode(bytes.data(), layout, {Scalar::f64, numbers.data(), numbers.size()});
  return numbers;
}

// As slots.h describes them.
Numbers random_input(Scalar scalar) {
  std::mt19937_64 engine(1);
  Numbers numbers(corpus_length);
  for (double& number : numbers) {
    const double unit = std::ldexp(static_cast<double>(engine() >> 11), -53);
    number = facts(scalar).is_floating
                 ? 8 * unit - 4
                 : std::floor(unit * 0x1p32) - (facts(scalar).is_signed ? 0x1p31 : 0);
  }
  return numbers;
}

Numbers run_known(const Runner& run, const std::string& name, const Numbers& input, size_t items) {
  Signature signature;
  signature.name = name;
  return decoded(run(*known_program(), signature, encoded(input, {}), {1, {items, 1, 1}}), {});
}

void expect_close(const Numbers& actual, const Numbers& expected, double tolerance = 0) {
  for (size_t i = 0; i < expected.size(); ++i) {
    const double a = actual.at(i);
    const double e = expected[i];
    if (std::abs(a - e) <= tolerance * std::max(1.0, std::abs(e))) continue;
    if (!std::isnan(a) || !std::isnan(e)) expect_equal(a, e, concat("element ", i));
  }
}

void test_known_results(const Runner& run, const std::string& where) {
  test("a long array of prime length " + where, [&] {
    Numbers input(1000003);
    std::iota(input.begin(), input.end(), 0);
    Numbers expected = input;
    for (double& x : expected) x = 2 * x + 1;
    expect_close(run_known(run, "affine", input, input.size()), expected);
  });
  test("barriers " + where, [&] {
    Numbers input(64 * 1000);
    std::iota(input.begin(), input.end(), 0);
    Numbers expected(1000);
    for (size_t i = 0; i < input.size(); ++i) expected[i / 64] += input[i];
    expect_close(run_known(run, "group_sums", input, input.size()), expected);
  });
  test("long has 64 bits " + where, [&] {
    expect_close(run_known(run, "wide", {3, 0, 0, 0}, 1), {8, 0x3p40 + 0x1p32, 22, 0x1p44 - 1});
  });
}

// A note above a kernel gives its launch, if that is not 256 work-items.
Range corpus_range(const std::string& text, const std::string& name) {
  constexpr std::string_view note = "// launch: global = ";
  const size_t start = text.rfind(note, text.find("void " + name + "("));
  if (start == std::string::npos) return {1, {256, 1, 1}};
  std::istringstream lines(text.substr(start + note.size()));
  std::string sizes;
  std::string declaration;
  std::getline(std::getline(lines, sizes), declaration);
  if (declaration.find("void " + name + "(") == std::string::npos) return {1, {256, 1, 1}};
  Range range{0};
  std::istringstream numbers(sizes);
  for (size_t size = 0; numbers >> size;) range.global.at(range.dimensions++) = size;
  return range;
}

using Judge = std::function<void(const std::string& name, const Numbers& result, double tolerance)>;

// The kernels of tests/testthat/kernels/host, with the tolerances that the R tests give them.
void test_corpus(const Runner& run, const std::string& claim, const Judge& judge) {
  for (const auto& file : fs::directory_iterator(fs::u8path(accented) / "corpus")) {
    if (file.path().extension() != ".cl") continue;
    test(file.path().filename().u8string() + claim, [&] {
      const auto program = read(file.path().u8string());
      for (const Signature& signature : program->reading(false).signatures) {
        const Layout out = signature.parameters.at(0).type.element.layout();
        const Layout in = signature.parameters.at(1).type.element.layout();
        std::string input = encoded(random_input(in.scalar), in);
        input.resize(corpus_length * sizeof(double));
        const Range range = corpus_range(program->source().files[0].text, signature.name);
        judge(signature.name, decoded(run(*program, signature, input, range), out),
              out.scalar == Scalar::f32   ? 1e-4
              : out.scalar == Scalar::f64 ? 1e-11
                                          : 0);
      }
    });
  }
  test("fma()" + claim, [&] {
    judge("fused", run_known(run, "fused", random_input(Scalar::f64), corpus_length / 4), 0);
  });
}

// Whether `action` builds this many programs from source.
void expect_builds(double count, const std::function<void()>& action) {
  const double before = ledger.builds;
  action();
  expect_equal(ledger.builds - before, count, "the number of builds");
}

void test_cache(const Runner& run, const std::string& where) {
  test("the program cache serves, and mends a damaged entry, " + where, [&] {
    const auto call = [&] { expect_close(run_known(run, "affine", {4}, 1), {9}); };
    call();
    expect_builds(0, call);
    for (const auto& entry : fs::recursive_directory_iterator(fs::u8path(session.cache_folder()))) {
      if (entry.is_regular_file()) expect(replace_file(entry, "damaged"), "replacing an entry");
    }
    expect_builds(1, call);
    expect_builds(0, call);
  });
}

}  // namespace

void test_device() {
  test("OpenCL.dll has a device", [] {
    expect_equal(survey().loader.name, "OpenCL.dll", "the loader");
    expect(!survey().devices.empty(), "having a device");
  });
  test_known_results(on_device, "on the device");
  test_cache(on_device, "on the device");
  test_corpus(on_device, " runs on the device",
              [](const std::string& name, const Numbers& result, double /*tolerance*/) {
                expect(std::set(result.begin(), result.end()).size() > 2, name + " varying");
                expect(replace_file(name + ".result", encoded(result, {})), "saving " + name);
              });
}

void test_host() {
  test("with no OpenCL.dll there is no device, and a reason", [] {
    expect(survey().devices.empty(), "having no device");
    expect_equal(survey().loader.problem, "OpenCL.dll: Module not found. (error 126)",
                 "the reason");
  });
  test_known_results(on_host, "on the host");
  test_cache(on_host, "on the host");
  test_corpus(on_host, " gives the device's results on the host",
              [](const std::string& name, const Numbers& result, double tolerance) {
                const std::string saved = read_file(name + ".result", SIZE_MAX).value();
                expect_close(result, decoded(saved, {}), tolerance);
              });

  test("any number of threads gives the same result", [] {
    const auto powers = [](int threads) {
      session.thread_count = threads;
      return run_known(on_host, "powers", random_input(Scalar::f64), corpus_length);
    };
    // On Windows the calling thread's x87 precision differs from a new one's. Wine needs telling.
    std::fenv_t usual;
    std::fegetenv(&usual);
    const uint16_t precision_of_53_bits = 0x27F;
    asm volatile("fldcw %0" : : "m"(precision_of_53_bits));
    const Numbers alone = powers(1);
    const Numbers together = powers(4);
    std::fesetenv(&usual);
    expect_close(together, alone);
  });

  test("printf() on the host", [] {
    run_known(on_host, "prints", {3}, 1);
    expect_equal(session.printed, "3298534883328 3.0e+00 0.500000,2.000000 é\n", "the text");
  });

  test("an endless kernel can be interrupted", [] {
    session.is_interrupted = true;
    try {
      run_known(on_host, "endless", Numbers(8), 8);
    } catch (const Session::Interrupt&) {
      session.is_interrupted = false;
    }
    expect(!std::exchange(session.is_interrupted, false), "being stopped");
  });

  test("a library of host code is removed when its program ends", [] {
    expect_close(run_known(on_host, "affine", {4}, 1), {9});
    expect(fs::is_empty(fs::u8path(session.scratch_folder())), "the scratch folder's being empty");
  });

  test("a package's library gives its kernels, and can be replaced between calls", [] {
    const std::string path = session.cache_folder() + "/пакет.dll";
    const std::string bytes = session.compile("", "");
    const auto program = known_program();
    for (int turn = 0; turn < 2; ++turn) {
      expect(replace_file(fs::u8path(path), bytes), "replacing the library");
      const auto kernel =
          program->on_host(false).shipped("affine", [&] { return std::vector{path}; });
      double x = 4;
      run_on_host(*kernel.value().code, {HostArgument::array(&x), HostArgument::array(&x)}, {});
      expect_equal(x, 9, "the result");
    }
  });

  test("the build ships anygpu's own kernels", [] {
    const auto program = library_program("demo/density.cl", {});
    const std::string path = fs::absolute("host/own.dll").u8string();
    for (const bool is_single : {false, true}) {
      const auto kernel = program->on_host(is_single).shipped(
          program->reading(is_single).signatures.at(0).name, [&] { return std::vector{path}; });
      expect_equal(kernel.value().code->parameter_sizes[0], is_single ? 4 : 8, "real's size");
    }
  });
}

}  // namespace anygpu
