#include "shot/library/release.h"

#include "core/files.h"
#include "core/text.h"
#include "formats/numbered_files.h"
#include "shot/lone_agent.h"

namespace welter {
namespace {

namespace fs = std::filesystem;

/// Two links to one file are two files, since what each names lies beside the link.
fs::path identity_of(const fs::path& file) {
    return fs::weakly_canonical(fs::absolute(file).parent_path()) / file.filename();
}

/// Copies asset files as they are written, and all that they name. Each file gets a folder of its own and keeps its
/// name, after which clips and assets are called.
class Packer {
public:
    Packer(fs::path folder, AssetCache& assets, Reporter& reporter)
        : folder_(std::move(folder)), assets_(assets), reporter_(reporter) {}

    Release pack(const Value& name) && {
        release_.file = add_asset(name);
        return std::move(release_);
    }

private:
    fs::path add_asset(const Value& name) {
        const Value& file = assets_.asset_file(name);
        const bool is_new = !copies_.contains(identity_of(file.place().file));
        fs::path copy = add_file(file.place().file);
        if (is_new) add_named(file, release_.copies[copy]);
        return copy;
    }

    void add_named(const Value& value, Copies& copies) {
        static const Keys file_keys{{}, {"model", "file", "mesh", "clip", "name", "path"}};
        if (value.is_table() && same_word(value.key(), "attributes") && value.find("asset") == nullptr &&
            value.find("shape") == nullptr)
            return;
        if (value.is_table() || value.is_list()) {
            for (const Value& inner : value.is_table() ? value.entries() : value.items()) add_named(inner, copies);
        } else if (value.is_text() && same_word(value.key(), "asset")) {
            // A part within a UsdPhysics file is released with that.
            if (fs::is_regular_file(assets_.path_of(value))) {
                copies[value.text()] = add_asset(value);
            } else {
                add_named(assets_.asset_file(value), copies);
            }
        } else if (value.is_text() && !value.text().empty() && file_keys.has(value.key())) {
            // What is no file here is the name of a clip or a layer, or has been refused already.
            const fs::path path = value.path();
            const bool is_name = same_word(value.key(), "name");
            if (is_name ? path.has_extension() && fs::is_regular_file(path)
                        : NumberedPath::from(path) || fs::is_regular_file(path))
                copies[value.text()] = value.blamed([&] { return add_file(path); });
        }
    }

    fs::path add_file(const fs::path& path) {
        const auto [entry, is_new] = copies_.try_emplace(identity_of(path));
        if (!is_new) return entry->second;
        std::vector<fs::path> names;
        for (const fs::path& member : member_files(path)) {
            names.push_back(member.filename());
            if (may_have_side_files(member)) std::ranges::copy(side_files(member), std::back_inserter(names));
        }
        // Deep enough that what it names by way of ".." stays inside.
        fs::path home = folder_ / std::to_string(copies_.size());
        const auto ascents = [](const fs::path& name) { return std::ranges::count(name.lexically_normal(), ".."); };
        for (auto depth = ascents(std::ranges::max(names, {}, ascents)); depth > 0; --depth) home /= "in";
        for (const fs::path& name : names) {
            if (name.is_absolute())
                throw InputError(
                    {path}, "names " + name.string() + " by its whole path; save it with its data inside or beside it");
            const fs::path copy = (home / name).lexically_normal();
            fs::create_directories(copy.parent_path());
            fs::copy_file(path.parent_path() / name, copy, fs::copy_options::skip_existing);
            reporter_.progress("copying " + path.filename().string(), &name - names.data() + 1, std::ssize(names));
        }
        return entry->second = home / path.filename();
    }

    fs::path folder_;
    AssetCache& assets_;
    Reporter& reporter_;
    Release release_;
    std::map<fs::path, fs::path> copies_;
};

}  // namespace

Release release_asset(const std::string& asset, const Library& library, const std::string& comment,
                      Reporter& reporter) {
    LoneAgent source(asset, library, reporter);
    source.read_every_clip();
    return library.publish(source.settings().asset->name, [&](const fs::path& folder) {
        Release release = Packer(folder, source.assets(), reporter).pack(source.name());
        release.comment = comment;
        // A file may have been saved while it was being copied.
        source.check_unchanged();
        Reporter quiet;
        LoneAgent(release.file, library, quiet, release.copies).read_every_clip();
        return release;
    });
}

}  // namespace welter
