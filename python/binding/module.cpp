#include "cli/report.h"
#include "core/files.h"
#include "job.h"
#include "scenes.h"
#include "values.h"

namespace welter::python {
namespace {

void set_error(const char* type, const std::exception& error) {
    PyErr_SetObject(nb::module_::import_("welter._errors").attr(type).ptr(),
                    str_of(cli::printable(error.what())).ptr());
}

void translate_error(const std::exception_ptr& thrown, void* /*unused*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const InputError& error) {
        set_error("InputError", error);
    } catch (const std::bad_alloc&) {
        PyErr_NoMemory();
    } catch (const std::exception& error) {
        set_error("Error", error);
    }
}

/// The command's report in JSON, without the warnings and notes that the listener has heard.
nb::str perform_command(nb::handle words, nb::handle listener) {
    const cli::Arguments arguments = arguments_from(words);
    if (arguments.command == cli::Command::view)
        throw InputError({}, "`view` serves until its process ends; start the program `welter view` instead");
    Job job;
    std::string report;
    job.run([&] { report = cli::json_report(cli::perform(arguments, job), {}); }, arguments.threads, listener);
    return str_of(report);
}

nb::str read_text_file(nb::handle path) { return str_of(read_text(text_from(path))); }

void write_text_file(nb::handle path, nb::handle text) { write_file(text_from(path), text_from(text)); }

}  // namespace
}  // namespace welter::python

// NOLINTNEXTLINE(readability-identifier-naming,performance-unnecessary-value-param)
NB_MODULE(_core, module) {
    using namespace welter::python;
    nb::register_exception_translator(translate_error);
    module.attr("version") = WELTER_VERSION;
    module.def("perform", perform_command);
    module.def("read_text", read_text_file);
    module.def("write_text", write_text_file);
    bind_reader(module);
    bind_writer(module);
}
