// A program's text with every file that it includes, so that it can be saved and sent elsewhere.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "kernel/lexer.h"

namespace anygpu {

constexpr size_t max_source_bytes = size_t{16} << 20;
constexpr size_t max_include_depth = 64;

// The header that anygpu supplies. A Source never holds its text, so saved kernels get today's.
constexpr std::string_view library_header = "anygpu.cl";

// The folder of anygpu's own .cl files, set once by the program around the core.
std::string& library_folder();

struct SourceFile {
  std::string name;                     // as errors show it
  std::string text;                     // no byte-order mark; every line ends in \n
  std::map<std::string, int> includes;  // the name in an #include -> index in Source::files
};

struct Source {
  std::vector<SourceFile> files;
  size_t roots = 0;  // the first `roots` files, in order, are the program
  std::vector<std::pair<std::string, std::string>> defines;
  std::string options;

  // Errors in `defines` and in the library header have these in place of a file's index.
  static constexpr int defines_file = -1;
  static constexpr int library_file = -2;

  std::string file_name(int file) const;
  std::string place(const Token& token) const;  // "blur.cl:12"
};

// Fills a Source from the disk.
class SourceReader {
 public:
  // An #include is sought beside the file that has it, beside each root, then in `folders`.
  SourceReader(Source& source, std::vector<std::string> folders);

  void add_root_text(const std::string& text);
  void add_root_file(const std::string& path);
  void define(const std::string& name, const std::string& value);
  void add_option(const std::string& option);

  // Reads all that the roots may include on any device. Call it last.
  void read_includes();

 private:
  void add(const std::string& path, const std::string& name, const std::string& bytes);
  bool find(int from, const std::string& name);

  Source& source_;
  std::vector<std::string> folders_;
  std::vector<std::string> paths_;      // of each file; empty for text
  std::map<std::string, int> indexes_;  // of each path
  size_t bytes_ = 0;
};

// The file that an #include names, given the tokens after the word `include`.
std::optional<std::string> included_name(const Tokens& tokens);

// Reads one of anygpu's own .cl files.
std::string read_library_file(std::string_view name);

[[noreturn]] void fail_source_too_large();

}  // namespace anygpu
