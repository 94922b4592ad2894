#include "cli/example_command.h"

#include <nlohmann/json.hpp>

#include "core/child_process.h"
#include "core/helper_program.h"

namespace welter::cli {

Example write_example(const Arguments& arguments) {
    const std::filesystem::path folder = arguments.output.empty() ? "." : arguments.output;
    ChildProcess helper(find_helper("welter-examples", "write an example"),
                        {arguments.input, folder.string(), std::to_string(arguments.agents)});
    const std::optional<std::string> printed = helper.finish();
    if (!printed) throw std::runtime_error("welter-examples has stopped: " + helper.cause_of_death());
    const nlohmann::json answer = nlohmann::json::parse(*printed);
    if (answer.contains("error")) throw InputError({}, answer.at("error").get<std::string>());
    return {folder, answer.at("files").get<std::vector<std::string>>()};
}

}  // namespace welter::cli
