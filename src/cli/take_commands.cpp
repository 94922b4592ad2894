#include "cli/take_commands.h"

#include "cli/input.h"
#include "shot/layers/locks.h"
#include "store/reach.h"

namespace welter::cli {
namespace {

Store store_of_whole_shot(const Arguments& arguments) {
    TakeName name = name_take(arguments.input, arguments);
    if (!name.take.empty())
        throw InputError({arguments.input},
                         "names one take, and this command is for all of a shot's; leave out the @" + name.take);
    return std::move(name.store);
}

/// None if the shot's locks cannot be read.
std::vector<int> locked_takes_or_warning(const Store& store, Reporter& reporter) {
    try {
        return locked_takes(store);
    } catch (const InputError& error) {
        reporter.warn(error.what());
        return {};
    }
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
    return {store.shot(), list_takes(store, locked_takes_or_warning(store, reporter))};
}

Kept keep(const Arguments& arguments, Reporter& reporter) {
    if (arguments.forget && !arguments.name.empty())
        throw InputError({"--forget"}, "takes away all of a take's names; leave out --name");
    const auto [store, wanted] = name_take(arguments.input, arguments);
    Kept kept{store.shot(), find_take(store, wanted, {store.shot()}), !arguments.forget, arguments.name};
    Reporter quiet;
    const std::vector<int> locked = locked_takes_or_warning(store, quiet);
    if (arguments.forget) {
        release_take(store, kept.take);
    } else {
        kept.former_take = keep_take(store, kept.take, arguments.name);
        try {
            const Take take(store, kept.take);
            verify(*take.chunks(), take.manifest());
        } catch (const InputError& error) {
            reporter.warn(error.what());
        }
    }
    if (!locked.empty() && locked_takes_or_warning(store, reporter) != locked)
        reporter.warn(store.shot().string() + " has a lock that uses this name, and is now locked differently");
    return kept;
}

Collected collect(const Arguments& arguments, Reporter& reporter) {
    const Store store = store_of_whole_shot(arguments);
    return {store.shot(), arguments.dry_run,
            collect_garbage(store, {locked_takes(store), arguments.dry_run}, reporter)};
}

}  // namespace welter::cli
