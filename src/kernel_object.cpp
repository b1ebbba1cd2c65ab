#include "kernel_object.h"

#include <algorithm>

#include "kernel/host/shipping.h"
#include "system/files.h"

namespace anygpu {
namespace {

using Rcpp::CharacterVector;
using Rcpp::List;
using Rcpp::Named;

constexpr int kernel_format = 1;

List save_source(const Source& source) {
  List files(source.files.size());
  for (R_xlen_t f = 0; f < files.size(); ++f) {
    const SourceFile& file = source.files[static_cast<size_t>(f)];
    Rcpp::IntegerVector includes(file.includes.size());
    CharacterVector names(file.includes.size());
    R_xlen_t i = 0;
    for (const auto& [name, index] : file.includes) {
      includes[i] = index + 1;
      names[i++] = Rcpp::String(name, CE_UTF8);
    }
    includes.names() = names;
    files[f] = List::create(Named("name") = Rcpp::String(file.name, CE_UTF8),
                            Named("text") = Rcpp::RawVector(file.text.begin(), file.text.end()),
                            Named("includes") = includes);
  }
  CharacterVector defines;
  for (const auto& [name, value] : source.defines)
    defines.push_back(Rcpp::String(value, CE_UTF8), name);
  // Equal programs in files of different names are kept apart, so that errors name the right one.
  std::string key = content_key(source);
  for (const SourceFile& file : source.files) key += " " + file.name;
  return List::create(Named("format") = kernel_format, Named("key") = fingerprint(key),
                      Named("files") = files, Named("roots") = static_cast<int>(source.roots),
                      Named("defines") = defines, Named("options") = source.options);
}

Source load_source(SEXP saved) {
  Source source;
  const List files(field(saved, "files"));
  for (SEXP file : files) {
    const Rcpp::RawVector text(field(file, "text"));
    const Rcpp::IntegerVector includes(field(file, "includes"));
    SourceFile& loaded = source.files.emplace_back();
    loaded.name = utf8(field(file, "name"));
    loaded.text.assign(text.begin(), text.end());
    for (R_xlen_t i = 0; i < includes.size(); ++i) {
      loaded.includes[utf8(includes.names(), i)] = includes[i] - 1;
    }
  }
  source.roots = std::min(Rcpp::as<size_t>(field(saved, "roots")), source.files.size());
  const CharacterVector defines(field(saved, "defines"));
  for (R_xlen_t i = 0; i < defines.size(); ++i) {
    source.defines.emplace_back(utf8(defines.names(), i), utf8(defines, i));
  }
  source.options = utf8(field(saved, "options"));
  return source;
}

std::string role(const KernelObject& kernel, const Parameter& parameter,
                 const Signature& signature) {
  if (!parameter.unsupported.empty()) return "unsupported";
  if (parameter.type.space == Space::local) return "local";
  if (!parameter.is_array()) return "value";
  if (!kernel.is_output(parameter)) return "input";
  return kernel.is_optional(parameter, signature) ? "output, optional" : "output";
}

}  // namespace

KernelObject::KernelObject(SEXP list)
    : list_(list), parameters_(field(list, "parameters")), outputs_(field(list, "outputs")) {
  SEXP saved = field(list, "program");
  if (Rf_asInteger(field(saved, "format")) != kernel_format) {
    fail(Fault::unsupported, "This kernel was saved by a later release of anygpu. Update anygpu.");
  }
  name_ = utf8(field(list, "name"));
  program_ = find_program(utf8(field(saved, "key")), [&] { return load_source(saved); });
}

const Signature& KernelObject::signature(bool single_precision) const {
  for (const Signature& signature : program_->reading(single_precision).signatures) {
    if (signature.name == name_) return signature;
  }
  fail(Fault::build, "With this `real`, the source's conditions leave out the kernel `", name_,
       "`.");
}

void KernelObject::check_callable(const Signature& signature) const {
  SEXP names = parameters();
  bool same = static_cast<size_t>(Rf_xlength(names)) == signature.parameters.size();
  for (size_t i = 0; same && i < signature.parameters.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    same = parameter.name.empty() ||
           parameter.name == CHAR(STRING_ELT(names, static_cast<R_xlen_t>(i)));
    if (parameter.unsupported.empty()) continue;
    fail(Fault::unsupported, "`", parameter.text, "` of `", name_, "` is ", parameter.unsupported,
         ", which anygpu can't pass.");
  }
  if (same) return;
  fail(Fault::unsupported, "The parameters of `", name_, "` differ from one device to another. ",
       "Only their types may.");
}

bool KernelObject::is_output(const Parameter& parameter) const {
  if (outputs_ == R_NilValue) return parameter.is_writable();
  for (R_xlen_t i = 0; i < XLENGTH(outputs_); ++i) {
    if (parameter.name == CHAR(STRING_ELT(outputs_, i))) return parameter.is_writable();
  }
  return false;
}

bool KernelObject::is_optional(const Parameter& parameter, const Signature& signature) const {
  const auto& all = signature.parameters;
  const auto outputs = std::count_if(all.begin(), all.end(), [&](auto& p) { return is_output(p); });
  const auto arrays = std::count_if(all.begin(), all.end(), [](auto& p) { return p.is_array(); });
  return is_output(parameter) && (outputs == 1 || outputs_ != R_NilValue) && arrays > outputs;
}

SEXP read_kernels(SEXP text, SEXP paths, SEXP folders, SEXP defines, SEXP options) {
  Source source;
  SourceReader reader(source, Rcpp::as<std::vector<std::string>>(folders));
  if (text != R_NilValue) reader.add_root_text(utf8(text));
  for (R_xlen_t i = 0; i < Rf_xlength(paths); ++i) reader.add_root_file(utf8(paths, i));
  for (R_xlen_t i = 0; i < Rf_xlength(defines); ++i) {
    reader.define(utf8(Rf_getAttrib(defines, R_NamesSymbol), i), utf8(defines, i));
  }
  for (R_xlen_t i = 0; i < Rf_xlength(options); ++i) reader.add_option(utf8(options, i));
  reader.read_includes();
  const Reading reading = read_program(source, false);
  // An #error explains better than the absence of kernels that it leads to.
  if (reading.signatures.empty()) {
    check_error_directives(source, preprocess(source, assumed_macros(source.options)));
  }
  List kernels(reading.signatures.size());
  CharacterVector kernel_names(reading.signatures.size());
  for (R_xlen_t k = 0; k < kernels.size(); ++k) {
    const Signature& signature = reading.signatures[static_cast<size_t>(k)];
    std::vector<std::string> names;
    std::vector<bool> writable;
    for (const Parameter& parameter : signature.parameters) {
      names.push_back(parameter.name);
      writable.push_back(parameter.is_writable());
    }
    kernels[k] = List::create(Named("names") = names, Named("writable") = writable);
    kernel_names[k] = signature.name;
  }
  kernels.names() = kernel_names;
  return List::create(Named("program") = save_source(source), Named("kernels") = kernels);
}

SEXP ship_programs(SEXP programs) {
  std::vector<Source> sources;
  for (SEXP saved : List(programs)) sources.push_back(load_source(saved));
  const Shipment shipment = ship(sources);
  return List::create(Named("text") = shipment.text, Named("keys") = shipment.keys,
                      Named("notes") = shipment.notes);
}

SEXP describe_kernel(SEXP kernel) {
  const KernelObject object(kernel);
  const Signature& signature = object.signature(false);
  std::vector<std::string> types;
  std::vector<std::string> roles;
  for (const Parameter& parameter : signature.parameters) {
    types.push_back(parameter.text);
    roles.push_back(role(object, parameter, signature));
  }
  return List::create(Named("declaration") = types, Named("role") = roles);
}

}  // namespace anygpu
