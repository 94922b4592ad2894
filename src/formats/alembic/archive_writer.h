#pragma once

#include <map>

#include "core/time.h"
#include "formats/alembic/ogawa_writer.h"

namespace welter::alembic {

/// All of a property's header that does not depend on its samples.
struct Description {
    std::string name;
    std::string metadata;
    Form form = Form::compound;
    Pod pod = Pod::boolean;
    std::uint8_t extent = 0;

    friend auto operator<=>(const Description&, const Description&) = default;
};

/// Which of the archive's time samplings some properties follow, and for how many samples.
struct Sampling {
    std::uint32_t index = 0;
    std::uint32_t count = 1;
    /// Whether only the first is given, and all others repeat it.
    bool is_held = false;
};

/// A property or an object that is in the file, and what its parent must store about it.
struct Written {
    Ref group = empty_group;
    std::string header;
    Hash digest;
};

class ArchiveWriter;

/// The samples of one scalar or array property, of which only references stay in memory.
class Track {
public:
    /// `description` must outlive this.
    explicit Track(const Description& description) : description_(&description) {}

    [[nodiscard]] const Description& description() const { return *description_; }
    /// Stores sample `index`, which is later than all before it. Where samples are left out, here or at the end, a
    /// scalar holds its nearest earlier value, or its first, and an array is empty.
    void add(OgawaWriter& file, const Sample& sample, std::uint32_t index, const Sampling& sampling);
    [[nodiscard]] Written finish(ArchiveWriter& archive, const Sampling& sampling);

private:
    void skip_to(OgawaWriter& file, std::uint32_t index, const Sampling& sampling);
    void append(OgawaWriter& file, const Sample& sample, const Sampling& sampling);
    [[nodiscard]] bool has_dimensions() const {
        return description_->form == Form::array && description_->pod >= Pod::string;
    }

    const Description* description_;
    /// One for each stored sample; an array of text has its dimensions after each.
    std::vector<Ref> slots_;
    Hash last_key_;
    Hash digest_;
    std::uint32_t count_ = 0;
    std::uint32_t first_changed_ = 0;
    std::uint32_t last_changed_ = 0;
    bool single_elements_ = true;
};

/// Writes an archive from its leaves up, on one thread.
class ArchiveWriter {
public:
    ArchiveWriter(const std::filesystem::path& path, const FrameRate& rate);

    [[nodiscard]] OgawaWriter& file() { return file_; }
    /// Records increasing `times` as uniform or cyclic where they are.
    [[nodiscard]] Sampling add_sampling(std::span<const double> times);
    /// Notes that a property changes through all of a sampling's samples.
    void mark_animated(const Sampling& sampling) { records_[sampling.index].most_samples = sampling.count; }

    /// A property's header. `bits` are its flags, and `numbers` those that come before its name.
    [[nodiscard]] std::string header(const Description& description, std::uint32_t bits,
                                     std::vector<std::uint32_t> numbers);
    [[nodiscard]] Written add_compound(const Description& description, const std::vector<Written>& members);
    /// `properties` is a compound with no name.
    [[nodiscard]] Written add_object(const std::string& name, const std::string& metadata, const Written& properties,
                                     const std::vector<Written>& children);
    void commit(const std::vector<Written>& roots);

private:
    struct Record {
        double period = 1;
        std::vector<double> times{0.0};
        std::uint32_t most_samples = 1;
    };
    [[nodiscard]] unsigned metadata_index(const std::string& metadata);
    [[nodiscard]] Ref add_text(std::string_view text) { return file_.add_blob(std::as_bytes(std::span(text))); }

    OgawaWriter file_;
    FrameRate rate_;
    std::vector<Record> records_{Record{}};
    std::map<std::string, unsigned> metadata_indices_{{"", 0}};
    std::string metadata_table_;
};

}  // namespace welter::alembic
