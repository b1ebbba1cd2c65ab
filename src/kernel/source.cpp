#include "kernel/source.h"

#include <algorithm>

#include "kernel/preprocessor.h"
#include "system/error.h"
#include "system/files.h"

namespace anygpu {
namespace {

constexpr std::string_view standard_options =
    "-cl-single-precision-constant -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt "
    "-cl-opt-disable -cl-strict-aliasing -cl-mad-enable -cl-no-signed-zeros "
    "-cl-unsafe-math-optimizations -cl-finite-math-only -cl-fast-relaxed-math "
    "-cl-uniform-work-group-size -cl-no-subgroup-ifp -cl-kernel-arg-info "
    "-cl-std=CL1.1 -cl-std=CL1.2 -cl-std=CL2.0 -cl-std=CL3.0";

std::string with_plain_lines(std::string_view bytes) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (starts_with(bytes, byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  std::string text;
  text.reserve(bytes.size() + 1);
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r') {
      text += bytes[i];
    } else if (bytes.substr(i + 1, 1) != "\n") {
      text += '\n';
    }
  }
  if (text.empty() || text.back() != '\n') text += '\n';
  return text;
}

// Whether `text` ends where its line ends: a backslash or an open comment would swallow the next.
bool stays_on_its_line(const std::string& text) {
  if (text.find_first_of("\n\r") != std::string::npos) return false;
  if (text.find("?\?/") != std::string::npos) return false;
  TextStore store;
  Lexer lexer("x " + text + "\nx\n", 0, store);
  Line line;
  return lexer.next(line) && line.last == 1;
}

}  // namespace

std::string& library_folder() {
  static std::string folder;
  return folder;
}

std::string read_library_file(std::string_view name) {
  const fs::path path = fs::u8path(library_folder()) / fs::u8path(name);
  const auto bytes = read_file(path, max_source_bytes);
  if (!bytes) fail(Fault::build, "Can't read '", path.u8string(), "'. Install anygpu again.");
  return with_plain_lines(*bytes);
}

void fail_source_too_large() {
  fail(Fault::build, "A kernel's source with its includes may be at most ", max_source_bytes >> 20,
       " MB.");
}

std::string Source::file_name(int file) const {
  if (file == defines_file) return "<defines>";
  if (file == library_file) return std::string(library_header);
  return files.at(static_cast<size_t>(file)).name;
}

std::string Source::place(const Token& token) const {
  return concat(file_name(token.file), ":", token.line);
}

std::optional<std::string> included_name(const Tokens& tokens) {
  if (tokens.empty()) return std::nullopt;
  if (tokens[0].kind == Token::Kind::string) {
    return std::string(tokens[0].text.substr(1, tokens[0].text.size() - 2));
  }
  const std::string text = spell(tokens, 0, tokens.size());
  const size_t end = text.find('>');
  if (text[0] != '<' || end == std::string::npos) return std::nullopt;
  return text.substr(1, end - 1);
}

SourceReader::SourceReader(Source& source, std::vector<std::string> folders)
    : source_(source), folders_(std::move(folders)) {}

void SourceReader::add(const std::string& path, const std::string& name, const std::string& bytes) {
  bytes_ += bytes.size();
  if (bytes_ > max_source_bytes) fail_source_too_large();
  if (bytes.find('\0') != std::string::npos) {
    fail(Fault::argument, "'", name, "' has zero bytes, so it is not UTF-8 text. ",
         "If it is UTF-16, save it as UTF-8.");
  }
  source_.files.push_back({name, with_plain_lines(bytes), {}});
  indexes_.emplace(path, static_cast<int>(paths_.size()));
  paths_.push_back(path);
}

void SourceReader::add_root_text(const std::string& text) {
  add("", "<source>", text);
  ++source_.roots;
}

void SourceReader::add_root_file(const std::string& path) {
  const fs::path file = fs::u8path(path);
  const auto bytes = read_file(file, max_source_bytes + 1);
  if (!bytes) fail(Fault::argument, "Can't read the file '", path, "'.");
  add(find_file("", path).value_or(file).u8string(), file.filename().u8string(), *bytes);
  folders_.insert(folders_.begin() + static_cast<ptrdiff_t>(source_.roots++),
                  file.parent_path().u8string());
}

void SourceReader::define(const std::string& name, const std::string& value) {
  TextStore store;
  const Tokens tokens = tokenize(name, {}, store);
  if (tokens.size() != 1 || !tokens[0].is_word() || tokens[0] != name) {
    fail(Fault::argument, "The name '", name, "' in `defines` is not a C identifier.");
  }
  if (!stays_on_its_line(value)) {
    fail(Fault::argument, "The value of `", name,
         "` in `defines` must be one line, with no open comment or final backslash.");
  }
  source_.defines.emplace_back(name, value);
}

void SourceReader::add_option(const std::string& option) {
  if (!one_of(option, standard_options)) {
    fail(Fault::argument, "'", option, "' in `options` is not a standard -cl-* flag. ",
         "Macros go in `defines`. The flags are: ", standard_options);
  }
  source_.options += (source_.options.empty() ? "" : " ") + option;
}

bool SourceReader::find(int from, const std::string& name) {
  if (from < 0 || name == library_header) return false;
  const auto includer = static_cast<size_t>(from);
  if (source_.files[includer].includes.count(name) != 0) return true;
  std::string portable = name;
  std::replace(portable.begin(), portable.end(), '\\', '/');
  std::vector<std::string> folders = folders_;
  if (!paths_[includer].empty()) {
    folders.insert(folders.begin(), fs::u8path(paths_[includer]).parent_path().u8string());
  }
  for (const std::string& folder : folders) {
    const auto found = find_file(folder, portable);
    if (!found) continue;
    const fs::path& path = *found;
    if (indexes_.count(path.u8string()) == 0) {
      const auto bytes = read_file(path, max_source_bytes + 1);
      if (!bytes) continue;
      add(path.u8string(), portable, *bytes);
    }
    source_.files[includer].includes[name] = indexes_.at(path.u8string());
    return true;
  }
  return false;
}

void SourceReader::read_includes() {
  // Names that macros make are known only to the preprocessor.
  preprocess(source_, assumed_macros(source_.options),
             [&](int from, const std::string& name) { find(from, name); });
  // Branches that it skipped may be taken on some device.
  for (int file = 0; file < static_cast<int>(source_.files.size()); ++file) {
    TextStore store;
    Lexer lexer(source_.files[static_cast<size_t>(file)].text, file, store);
    for (Line line; lexer.next(line);) {
      const Tokens& tokens = line.tokens;
      if (tokens.size() < 3 || tokens[0] != "#" || tokens[1] != "include") continue;
      if (const auto name = included_name({tokens.begin() + 2, tokens.end()})) find(file, *name);
    }
  }
}

}  // namespace anygpu
