#include <algorithm>
#include <map>
#include <numeric>

#include "bake/baked.h"
#include "core/hash.h"

namespace welter::baking {
namespace {

/// Calls `visit` with each chunk of an object, and the time at which it is first needed.
template <class Visit>
void for_each_chunk(const BakedObject& object, const Visit& visit) {
    const auto series = [&](const std::vector<Block>& blocks, const Array<double>& times) {
        std::size_t frame = 0;
        for (const Block& block : blocks) {
            visit(*block.chunk, times[frame]);
            frame += std::max(block.span, 1U);
        }
    };
    visit(*object.rest, -infinity);
    series(object.frames, object.times);
    series(object.shapes, object.times);
    for (const Track* track : {&object.placement.track, &object.joints}) {
        if (track->count > 0) visit(*track->pivots, -infinity);
        series(track->blocks, track->times);
    }
}

void put_checked(Writer& out, std::span<const std::byte> bytes) {
    out.append(bytes);
    out.put(wlt::checksum(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
}

class DirectoryWriter {
public:
    explicit DirectoryWriter(std::span<const BakedObject> objects) : by_object_(objects.size()) {
        std::map<Hash, std::uint32_t> known;
        std::vector<double> needed_at;
        for (std::size_t i = 0; i < objects.size(); ++i) {
            for_each_chunk(objects[i], [&](const Chunk& chunk, double time) {
                if (kind_of_.contains(&chunk)) return;
                const auto [entry, is_new] = known.try_emplace(hash_of(chunk.bytes), std::uint32_t(chunks_.size()));
                kind_of_[&chunk] = entry->second;
                if (!is_new) return;
                chunks_.push_back(&chunk);
                needed_at.push_back(time);
                by_object_[i] += chunk.streams;
            });
        }
        std::ranges::stable_sort(chunks_, {}, [&](const Chunk* chunk) { return needed_at[kind_of_.at(chunk)]; });
        number_of_.resize(chunks_.size());
        for (std::uint32_t i = 0; i < chunks_.size(); ++i) number_of_[kind_of_.at(chunks_[i])] = i;
        for (const BakedObject& object : objects) add(object);
    }

    Assembly finish(const FileFacts& facts) {
        Writer directory;
        for (const double value : {start_, end_, facts.frames_per_second, facts.unit}) directory.put(value);
        directory.number(facts.up == UpAxis::y ? 1 : 2);
        put_text(directory, facts.channel);
        for (const double value : facts.channel_range) directory.put(float(value));
        directory.add(timelines_.bytes());
        for (const Chunk* chunk : chunks_) directory.number(chunk->bytes.size());
        directory.add(records_.bytes());

        constexpr std::size_t checksum_size = sizeof(std::uint32_t);
        header_.objects = std::uint32_t(by_object_.size());
        header_.chunks = std::uint32_t(chunks_.size());
        header_.directory_size = std::uint32_t(directory.size() + checksum_size);
        header_.file_size = sizeof header_ + header_.directory_size;
        for (const Chunk* chunk : chunks_) header_.file_size += chunk->bytes.size() + checksum_size;
        Writer out;
        put_checked(out, std::as_bytes(std::span(&header_, 1)).first(sizeof header_ - checksum_size));
        put_checked(out, directory.bytes());
        for (const Chunk* chunk : chunks_) put_checked(out, chunk->bytes);

        Assembly assembly{out.take(), std::move(by_object_)};
        for (const StreamBytes& streams : assembly.by_object) assembly.streams += streams;
        assembly.streams[Stream::directory] += assembly.file.size() - assembly.streams.total();
        return assembly;
    }

private:
    static void put_text(Writer& out, std::string text) {
        std::ranges::replace(text, '\0', '_');
        out.append(std::span(text.c_str(), text.size() + 1));
    }

    void add_timeline(const Array<double>& times) {
        if (times.empty()) return records_.number(0);
        const auto [entry, is_new] =
            timeline_numbers_.try_emplace(hash_of(std::as_bytes(std::span(times))), header_.timelines + 1);
        records_.number(entry->second);
        if (!is_new) return;
        ++header_.timelines;
        header_.times += std::uint32_t(times.size());
        const double last = times[times.size() - 1];
        double period = times.size() > 1 ? (last - times[0]) / double(times.size() - 1) : 0;
        for (std::size_t i = 0; i < times.size(); ++i) {
            if (std::abs(times[0] + double(i) * period - times[i]) > 1e-9) period = 0;
        }
        timelines_.number(times.size());
        timelines_.put(period);
        timelines_.append(std::span(times).first(period > 0 ? 1 : times.size()));
        if (times.size() > 1 || !(start_ < end_)) {
            if (!(start_ < end_)) std::tie(start_, end_) = std::pair(times[0], last);
            start_ = std::min(start_, times[0]);
            end_ = std::max(end_, last);
        }
    }

    std::uint32_t add_chunk(const Chunk& chunk, std::uint32_t earlier = 0) {
        const std::uint32_t number = number_of_[kind_of_.at(&chunk)];
        records_.signed_number(std::int32_t(number - earlier));
        return number;
    }

    void add_series(const std::vector<Block>& blocks) {
        records_.number(blocks.size());
        header_.blocks += std::uint32_t(blocks.size());
        std::uint32_t earlier = 0;
        for (const Block& block : blocks) {
            earlier = add_chunk(*block.chunk, earlier);
            if (block.span > 0) records_.number(block.span);
        }
    }

    void add_track(const Track& track) {
        records_.number(track.count);
        if (track.count == 0) return;
        add_timeline(track.times);
        records_.number(track.stretches ? 1 : 0);
        records_.put(track.step);
        records_.put(track.scale);
        add_chunk(*track.pivots);
        add_series(track.blocks);
    }

    void add(const BakedObject& object) {
        const Affine& fixed = object.placement.fixed;
        const bool has_linear = fixed.linear != Mat3d{}, has_origin = fixed.position != Vec3d{};
        put_text(records_, object.path);
        records_.number(object.kind);
        if (object.kind == WLT_ELLIPSOIDS) header_.version = 2;
        records_.number(object.flags | (has_linear ? std::uint32_t(wlt::has_linear) : 0) |
                        (has_origin ? std::uint32_t(wlt::has_origin) : 0));
        add_timeline(object.times);
        add_timeline(object.blinks);
        records_.put(object.step);
        if ((object.flags & WLT_HAS_NORMALS) != 0) records_.put(object.normal_step);
        for (const std::uint32_t count :
             {object.most.points, object.most.triangles, object.most.fillers, object.most.steps, object.most_copies,
              object.influences, object.most_fields, object.most_corrections, std::uint32_t(object.parts.size())}) {
            records_.number(count);
        }
        header_.parts += std::uint32_t(object.parts.size());
        for (const std::string& name : object.parts) put_text(records_, name);
        for (const Vec3d& corner : {object.bounds.low, object.bounds.high})
            records_.put(object.bounds.empty() ? Vec3f{} : Vec3f(corner));
        for (int row = 0; row < 3; ++row) {
            if (has_linear) records_.put(Vec3f(transposed(fixed.linear)[row]));
            if (has_origin) records_.put(fixed.position[row]);
        }
        add_chunk(*object.rest);
        add_series(object.frames);
        add_series(object.shapes);
        add_track(object.placement.track);
        add_track(object.joints);
    }

    /// Of the earliest version that holds these objects, so that older players read all that they can.
    wlt::Header header_{wlt::signature, 1};
    /// Each chunk's place among those that differ, and that one's number in the file.
    std::map<const Chunk*, std::uint32_t> kind_of_;
    std::vector<std::uint32_t> number_of_;
    std::vector<const Chunk*> chunks_;
    std::vector<StreamBytes> by_object_;
    std::map<Hash, std::uint32_t> timeline_numbers_;
    /// Of whatever changes, or else of a still object.
    double start_ = 0;
    double end_ = 0;
    Writer timelines_;
    Writer records_;
};

}  // namespace

Assembly assemble(const FileFacts& facts, std::span<const BakedObject> objects) {
    return DirectoryWriter(objects).finish(facts);
}

}  // namespace welter::baking
