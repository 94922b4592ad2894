#pragma once

#include <deque>

#include "shot/inputs/file_keys.h"
#include "shot/inputs/other_takes.h"
#include "shot/inputs/transcript.h"
#include "store/take_writer.h"

namespace welter {

/// What a shot takes from files of geometry, rigs and clips, and from other takes. A file is parsed only if no earlier
/// run has kept what is needed of it, and gives the same bits either way. Faults throw InputError at their place.
class Inputs {
public:
    /// `reporter` must outlive it.
    Inputs(std::shared_ptr<const Past> past, Reporter& reporter);

    [[nodiscard]] const Past& past() const { return *past_; }
    [[nodiscard]] Reporter& reporter() const { return reporter_; }
    [[nodiscard]] const std::vector<std::filesystem::path>& parsed_files() const { return parsed_files_; }

    /// The file that a source names, during the times that the source needs, or with `is_whole` at all times.
    [[nodiscard]] std::shared_ptr<const Feed> file(const Source& source, bool is_whole);
    /// The layer of a take that a source names.
    [[nodiscard]] std::shared_ptr<const Feed> take(Source& source) {
        return std::make_shared<Feed>(takes_.open(source));
    }
    /// What `parse` makes of the file `name`. `how` stands for all else that bears on that.
    [[nodiscard]] std::shared_ptr<const Model> model(const Value& name, const Hash& how,
                                                     const std::function<Model(Reporter&)>& parse);

    /// Throws InputError if a file has been written to since it was read.
    void check_unchanged() const { files_.check_unchanged(); }
    /// Puts all that was read into a take, or for a dry run into none, and so completes the feeds.
    /// `is_as_filed` if they are all that the shot file itself reads.
    void record(TakeWriter* take, bool is_as_filed);

private:
    struct ParsedScene {
        ScenePtr scene;
        const Transcript* said = nullptr;
    };
    /// What has been parsed, and has yet to be recorded.
    struct NewFeed {
        Hash key;
        std::shared_ptr<Feed> feed;
        Value name;
        FrameRate rate;
        const Transcript* said = nullptr;
    };
    struct NewModel {
        Hash key;
        const Transcript* said = nullptr;
    };

    [[nodiscard]] std::shared_ptr<Feed> recall_feed(const Hash& key, const Source& source, const TimeSpan& span);
    [[nodiscard]] std::shared_ptr<const Model> recall_model(const Hash& key, const std::filesystem::path& path);
    [[nodiscard]] Transcript& begin_parsing(const std::filesystem::path& path);
    void record(const NewFeed& parsed, TakeWriter* take);

    std::shared_ptr<const Past> past_;
    Reporter& reporter_;
    FileKeys files_;
    OtherTakes takes_;
    std::vector<std::filesystem::path> parsed_files_;
    std::deque<Transcript> transcripts_;
    std::map<Hash, ParsedScene> scenes_;
    std::map<Hash, std::shared_ptr<Feed>> feeds_;
    std::map<Hash, std::shared_ptr<const Model>> models_;
    std::vector<NewFeed> new_feeds_;
    std::vector<NewModel> new_models_;
    std::vector<Memo> recalled_;
};

}  // namespace welter
