#include "cli/take_commands.h"

#include "cli/input.h"
#include "shot/layers/locks.h"

namespace welter::cli {
namespace {

Store store_of_whole_shot(const Arguments& arguments) {
    TakeName name = name_take(arguments.input, arguments);
    if (!name.take.empty())
        throw InputError({arguments.input},
                         "names one take, and this command is for all of a shot's; leave out the @" + name.take);
    return std::move(name.store);
}

}  // namespace

Compared compare(const Arguments& arguments, Reporter& reporter) {
    const auto between = [&](const Take& before, const Take& after) {
        return Compared{before, after, diff_takes(before, after, reporter)};
    };
    const Take named = open_take(arguments);
    if (!arguments.other_take.empty()) return between(named, open_other_take(arguments));
    const Store store = name_take(arguments.input, arguments).store;
    const std::vector<int> takes = store.takes();
    if (named.number() != takes.back()) return between(named, Take(store));
    if (takes.size() < 2)
        throw InputError({store.shot()}, "has only one take; run it again, or name a take to compare with");
    return between(Take(store, takes[takes.size() - 2]), named);
}

Listed list(const Arguments& arguments, Reporter& reporter) {
    const Store store = store_of_whole_shot(arguments);
    std::vector<int> wanted;
    try {
        wanted = locked_takes(store);
    } catch (const InputError& error) {
        reporter.warn(error.what());
    }
    return {store.shot(), list_takes(store, wanted)};
}

Kept keep(const Arguments& arguments) {
    const auto [store, wanted] = name_take(arguments.input, arguments);
    const int take = find_take(store, wanted, {store.shot()});
    if (!arguments.forget) return {store.shot(), take, true, arguments.name, keep_take(store, take, arguments.name)};
    if (!arguments.name.empty()) throw InputError({"--forget"}, "takes away all of a take's names; leave out --name");
    release_take(store, take);
    return {store.shot(), take, false};
}

Collected collect(const Arguments& arguments, Reporter& reporter) {
    const Store store = store_of_whole_shot(arguments);
    return {store.shot(), arguments.dry_run,
            collect_garbage(store, {locked_takes(store), arguments.dry_run}, reporter)};
}

}  // namespace welter::cli
