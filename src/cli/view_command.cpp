#include "cli/view_command.h"

#include "cli/input.h"
#include "cli/json.h"
#include "cli/lines.h"
#include "view/page.h"

namespace welter::cli {

Serving start_viewer(const Arguments& arguments, Reporter& reporter) {
    if (view::page_files().front().bytes.empty()) {
        throw std::runtime_error(
            "this welter was built without the viewer's page; build it again where clang and lld are installed and "
            "npm can fetch its packages, or use `welter playblast`");
    }
    Serving serving{.inputs = arguments.inputs};
    view::Programme programme{.reading = read_options(arguments), .rate = arguments.rate};
    Arguments shot;
    for (const std::string& input : arguments.inputs) {
        Arguments one = arguments;
        one.input = input;
        if (!names_take(one)) {
            programme.files.emplace_back(input);
            continue;
        }
        if (programme.shot) throw InputError({input}, "is a second take; name one, and give the other to --diff");
        const auto [store, take] = name_take(input, one);
        // A shot that has no take yet is watched for its first.
        if (!take.empty() || !store.takes().empty())
            serving.take = Take(store, find_take(store, take, {input})).number();
        programme.shot = {store, take.empty() ? std::nullopt : serving.take};
        shot = one;
    }
    const ReadOptions& reading = arguments.reading;
    if (programme.files.empty() && (arguments.rate || reading.unit || reading.up || !reading.clip.empty()))
        throw InputError({shot.input},
                         "is a take, and --clip, --fps, --unit and --up tell how to read a file; drop them");
    if (!arguments.other_take.empty()) {
        if (!programme.shot) throw InputError({"--diff"}, "compares takes, and only files were named; drop the flag");
        const Take other = open_other_take(shot);
        serving.compared_take = other.number();
        programme.compared = {name_take(other.place().file, shot).store, other.number()};
    }
    serving.server = std::make_shared<view::Server>(std::move(programme), arguments.port, reporter);
    if (!arguments.no_open && !view::open_in_browser(serving.server->url()))
        reporter.warn("no browser could be started; open the address yourself, or set BROWSER");
    return serving;
}

void Serving::serve() const {
    server->serve([] { return interruption() != 0; });
}

void add(Lines& lines, const Serving& serving) {
    lines.add("showing {} at {}", fmt::join(serving.inputs, ", "), serving.server->url());
    lines.add("press Ctrl-C to stop");
}

Json json_of(const Serving& serving) {
    return {{"url", serving.server->url()},
            {"port", serving.server->port()},
            {"take", or_null(serving.take)},
            {"compared_take", or_null(serving.compared_take)}};
}

}  // namespace welter::cli
