#include "formats/alembic/archive_writer.h"

#include <fmt/format.h>

namespace welter::alembic {
namespace {

/// The release of Alembic's own library whose layout this is.
constexpr std::int32_t library_version = 10812;

template <class T>
void put(std::string& bytes, const T& value, std::size_t width = sizeof(T)) {
    bytes.append(reinterpret_cast<const char*>(&value), width);
}

void put_text(std::string& bytes, std::string_view text, std::size_t width) {
    put(bytes, std::uint32_t(text.size()), width);
    bytes += text;
}

Hash combined(const Hash& a, const Hash& b) {
    const std::array both{a, b};
    return hash_of(std::as_bytes(std::span(both)));
}

/// Numbers, or strings, each of which ends in a zero.
std::uint64_t value_count(std::span<const std::byte> bytes, Pod pod) {
    const std::size_t size = size_of(pod);
    if (pod < Pod::string) return bytes.size() / size;
    std::uint64_t count = 0;
    for (std::size_t at = 0; at < bytes.size(); at += size) {
        count += std::size_t(std::ranges::count(bytes.subspan(at, size), std::byte{0})) == size ? 1 : 0;
    }
    return count;
}

/// The period with which `times` repeat after every `cycle` of them; 0 if they do not.
double period_of(std::span<const double> times, std::size_t cycle, const FrameRate& rate) {
    const std::size_t cycles = (times.size() - 1) / cycle;
    double period = (times[cycles * cycle] - times[0]) / double(cycles);
    if (std::abs(period - rate.time_of(1)) < 1e-9) period = rate.time_of(1);
    for (std::size_t i = cycle; i < times.size(); ++i) {
        const std::size_t passed = i / cycle;
        if (std::abs(times[i % cycle] + double(passed) * period - times[i]) > time_tolerance / 100) return 0;
    }
    return period;
}

}  // namespace

void Track::add(OgawaWriter& file, const Sample& sample, std::uint32_t index, const Sampling& sampling) {
    if (description_->form == Form::scalar && count_ == 0 && index > 0) append(file, sample, sampling);
    skip_to(file, index, sampling);
    append(file, sample, sampling);
}

void Track::skip_to(OgawaWriter& file, std::uint32_t index, const Sampling& sampling) {
    if (description_->form == Form::scalar || sampling.is_held) count_ = index;
    while (count_ < index) append(file, {}, sampling);
}

void Track::append(OgawaWriter& file, const Sample& sample, const Sampling& sampling) {
    const std::uint32_t index = count_++;
    if (index > 0 && sample.key == last_key_) return;
    const std::size_t stride = has_dimensions() ? 2 : 1;
    if (index > 0 && first_changed_ == 0) {
        first_changed_ = index;
        slots_.reserve((sampling.count - index + 1) * stride);
    } else if (index > 0) {
        // Repeats between two changes have slots of their own.
        for (std::size_t left = (index - last_changed_ - 1) * stride; left > 0; --left) {
            slots_.push_back(slots_[slots_.size() - stride]);
        }
    }
    last_changed_ = index;
    last_key_ = sample.key;
    digest_ = combined(digest_, {sample.key.high + index, sample.key.low});
    const std::uint64_t elements = value_count(sample.bytes, description_->pod) / description_->extent;
    single_elements_ = single_elements_ && elements == 1;
    slots_.push_back(file.add_sample(sample));
    if (has_dimensions()) slots_.push_back(file.add_blob(std::as_bytes(std::span(&elements, 1))));
}

Written Track::finish(ArchiveWriter& archive, const Sampling& sampling) {
    skip_to(archive.file(), sampling.count, sampling);
    const bool is_array = description_->form == Form::array;
    std::uint32_t bits = is_array && single_elements_ ? header::single_elements : std::uint32_t(description_->form);
    if (!is_array || single_elements_ || first_changed_ == 0) bits |= header::homogeneous;
    std::vector<std::uint32_t> numbers{count_};
    if (first_changed_ == 0) {
        bits |= header::constant;
    } else {
        archive.mark_animated(sampling);
        if (first_changed_ != 1 || last_changed_ != count_ - 1) {
            bits |= header::has_changed_range;
            numbers.insert(numbers.end(), {first_changed_, last_changed_});
        }
    }
    if (sampling.index != 0) {
        bits |= header::has_sampling;
        numbers.push_back(sampling.index);
    }
    std::vector<Ref> children;
    for (const Ref slot : slots_) {
        children.push_back(slot);
        if (is_array && !has_dimensions()) children.push_back(empty_blob);
    }
    std::string header = archive.header(*description_, bits, std::move(numbers));
    const Hash digest = combined(digest_, hash_of(header));
    return {archive.file().add_group(children), std::move(header), digest};
}

ArchiveWriter::ArchiveWriter(const std::filesystem::path& path, const FrameRate& rate) : file_(path), rate_(rate) {}

Sampling ArchiveWriter::add_sampling(std::span<const double> times) {
    constexpr std::size_t longest_cycle = 256;
    Record record{times.size() == 1 ? rate_.time_of(1) : acyclic_period, {times.begin(), times.end()}};
    for (std::size_t cycle = 1; cycle <= std::min(longest_cycle, times.size() / 2); ++cycle) {
        const double period = period_of(times, cycle, rate_);
        if (period == 0) continue;
        record.period = period;
        record.times.resize(cycle);
        break;
    }
    records_.push_back(std::move(record));
    return {std::uint32_t(records_.size() - 1), std::uint32_t(times.size())};
}

unsigned ArchiveWriter::metadata_index(const std::string& metadata) {
    if (const auto known = metadata_indices_.find(metadata); known != metadata_indices_.end()) return known->second;
    const auto index = unsigned(metadata_indices_.size());
    if (metadata.size() > UINT8_MAX || index == inline_metadata) return inline_metadata;
    metadata_indices_.emplace(metadata, index);
    put_text(metadata_table_, metadata, 1);
    return index;
}

std::string ArchiveWriter::header(const Description& description, std::uint32_t bits,
                                  std::vector<std::uint32_t> numbers) {
    numbers.push_back(std::uint32_t(description.name.size()));
    const std::size_t largest = std::max<std::size_t>(std::ranges::max(numbers), description.metadata.size());
    const unsigned width_code = largest > UINT16_MAX ? 2 : largest > UINT8_MAX ? 1 : 0;
    const unsigned metadata = metadata_index(description.metadata);
    std::string bytes;
    put(bytes, bits | width_code << header::width_shift | unsigned(description.pod) << header::pod_shift |
                   unsigned(description.extent) << header::extent_shift | metadata << header::metadata_shift);
    const std::size_t width = std::size_t(1) << width_code;
    for (const std::uint32_t number : numbers) put(bytes, number, width);
    bytes += description.name;
    if (metadata == inline_metadata) put_text(bytes, description.metadata, width);
    return bytes;
}

Written ArchiveWriter::add_compound(const Description& description, const std::vector<Written>& members) {
    Written compound{empty_group, header(description, 0, {})};
    if (members.empty()) return compound;
    compound.digest = hash_of(compound.header);
    std::vector<Ref> children;
    std::string headers;
    for (const Written& member : members) {
        children.push_back(member.group);
        headers += member.header;
        compound.digest = combined(compound.digest, member.digest);
    }
    children.push_back(add_text(headers));
    compound.group = file_.add_group(children);
    return compound;
}

Written ArchiveWriter::add_object(const std::string& name, const std::string& metadata, const Written& properties,
                                  const std::vector<Written>& children) {
    std::vector<Ref> refs{properties.group};
    std::string headers;
    Hash children_digest;
    for (const Written& child : children) {
        refs.push_back(child.group);
        headers += child.header;
        children_digest = combined(children_digest, child.digest);
    }
    put(headers, properties.digest);
    put(headers, children_digest);
    refs.push_back(add_text(headers));

    Written object{file_.add_group(refs)};
    const unsigned index = metadata_index(metadata);
    put_text(object.header, name, 4);
    put(object.header, index, 1);
    if (index == inline_metadata) put_text(object.header, metadata, 4);
    object.digest = combined(combined(properties.digest, children_digest), hash_of(object.header));
    return object;
}

void ArchiveWriter::commit(const std::vector<Written>& roots) {
    const Ref top = add_object("ABC", "", {}, roots).group;
    std::string layout, library, samplings;
    put(layout, std::int32_t(0));
    put(library, library_version);
    for (const Record& record : records_) {
        put(samplings, record.most_samples);
        put(samplings, record.period);
        put(samplings, std::uint32_t(record.times.size()));
        for (const double time : record.times) put(samplings, time);
    }
    const std::string about = fmt::format("_ai_Application=welter {};_ai_DCC_FPS={:f}", WELTER_VERSION, rate_.fps());
    const std::array root{add_text(layout), add_text(library),   top,
                          add_text(about),  add_text(samplings), add_text(metadata_table_)};
    file_.commit(file_.add_group(root));
}

}  // namespace welter::alembic
