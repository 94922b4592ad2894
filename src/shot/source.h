#pragma once

#include "core/hash.h"
#include "formats/formats.h"
#include "shot/values/keys.h"
#include "store/take_info.h"

namespace welter {

/// The keys of a source's table.
[[nodiscard]] const Keys& source_keys();

/// A table's `unit` and `up`.
[[nodiscard]] ReadOptions read_file_space(const Value& table);

/// Stands for them.
[[nodiscard]] Hash key_of_options(const ReadOptions& options);

/// How a source picks, places and times the objects of a file or a layer.
class Source {
public:
    /// From text or a table, whose keys the caller has checked.
    Source(const Value& value, const FrameRate& rate, const TimeSpan& needed);

    /// The text that names the file or layer; for a table that has none, throws InputError.
    [[nodiscard]] const Value& name() const;
    [[nodiscard]] const Affine& placement() const { return placement_; }
    [[nodiscard]] bool is_retimed() const { return start_ || speed_ != 1; }
    /// Whether what it shows at one time depends on when its scene begins or ends.
    [[nodiscard]] bool has_own_clock() const { return is_retimed() || loop_; }
    [[nodiscard]] const ReadOptions& options() const { return options_; }
    [[nodiscard]] const TimeSpan& needed() const { return needed_; }
    /// Stands for all that `view_of` does.
    [[nodiscard]] Hash key() const;

    /// The whole of the named file.
    [[nodiscard]] ScenePtr read_file(Reporter& reporter) const;
    /// Takes the source to be of a scene that is already in the shot's space, of which it shows what fits `part`, or
    /// all if that is empty. `unit` and `up` then join the placement.
    void use_scene(std::string part);
    /// `scene` picked, placed and timed. Throws InputError, listing what there is, if a glob picks nothing.
    [[nodiscard]] ScenePtr view_of(ScenePtr scene) const;

    /// Reads every sample of a view that is needed, so that damage shows now.
    void check_samples(const Scene& view, Reporter& reporter) const;
    /// Warns if a view has an animation that does not cover `shown`.
    void check_coverage(const std::optional<TimeSpan>& animation, const FrameRange& shown, Reporter& reporter) const;

private:
    Value value_;
    ReadOptions options_;
    TimeSpan needed_;
    std::string part_;
    Affine placement_;
    std::optional<double> start_;
    double speed_ = 1;
    bool loop_ = false;
};

/// The objects of a scene that fit `glob`, as `picked` gives them. Throws InputError at `where` if there are none.
[[nodiscard]] ScenePtr picked_or_fail(const ScenePtr& scene, const std::string& glob, const Value& where);

}  // namespace welter
