#include "store/pose_chunk.h"

#include "store/encoding.h"

namespace welter {
namespace {

struct PoseHead {
    Vec3d origin;
    double detail_time = 0;
};

// These are stored as they lie in memory, so changing one changes the store's format.
static_assert(sizeof(PoseHead) == 32 && sizeof(LooseBody) == 24 && sizeof(DetailFade) == 16);

bool has_fade(const PuppetPose& pose) { return pose.fade.time >= 0 || std::ranges::any_of(pose.parts, has_fade); }

void put_counted(ByteWriter& out, const PuppetPose& pose) {
    out.put(PoseHead{pose.origin, pose.detail_time});
    out.put_list(pose.joints);
    out.put_list(pose.loose);
}

PuppetPose get_counted(ByteReader& in) {
    const auto head = in.get<PoseHead>();
    return {head.origin, head.detail_time, in.get_list<Rigidf>(), in.get_list<LooseBody>()};
}

Bytes counted_bytes(const PuppetPose& pose) {
    ByteWriter out;
    // The origin of this head tells whether fades follow.
    out.put(PoseHead{{has_fade(pose) ? 1.0 : 0.0, 0, 0}, -infinity});
    put_counted(out, pose);
    put_each(out, pose.parts, [&](const PuppetPose& part) { put_counted(out, part); });
    for (std::size_t i = 0; i <= pose.parts.size() && has_fade(pose); ++i) out.put(pose.part(i).fade);
    return out.take();
}

}  // namespace

void PoseChunk::append(const PuppetPose& pose) {
    if (!is_counted_ && pose.loose.empty() && pose.parts.empty() && !has_fade(pose)) {
        const PoseHead head{pose.origin, pose.detail_time};
        stride_ = sizeof(head) + pose.joints.size() * sizeof(Rigidf);
        for (const auto bytes :
             {std::as_bytes(std::span<const PoseHead>(&head, 1)), std::as_bytes(std::span(pose.joints))})
            bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
        return;
    }
    Bytes sample = counted_bytes(pose);
    if (!is_counted_ || sample.size() > stride_) {
        PoseChunk wider;
        wider.is_counted_ = true;
        wider.stride_ = sample.size();
        const std::size_t count = bytes_.empty() ? 0 : bytes_.size() / stride_;
        for (std::size_t i = 0; i < count; ++i) wider.append(pose_in(bytes_, i, count));
        *this = std::move(wider);
    }
    sample.resize(stride_);
    bytes_.insert(bytes_.end(), sample.begin(), sample.end());
}

PuppetPose pose_in(std::span<const std::byte> chunk, std::size_t sample, std::size_t count) {
    const std::size_t size = chunk.size() / count;
    ByteReader in(chunk.subspan(sample * size, size), {});
    const auto head = in.get<PoseHead>();
    if (head.detail_time == -infinity) {
        PuppetPose pose = get_counted(in);
        pose.parts = get_each(in, [&] { return get_counted(in); });
        for (std::size_t i = 0; i <= pose.parts.size() && head.origin.x != 0; ++i)
            (i == 0 ? pose : pose.parts[i - 1]).fade = in.get<DetailFade>();
        return pose;
    }
    PuppetPose pose{head.origin, head.detail_time, std::vector<Rigidf>(in.remaining() / sizeof(Rigidf))};
    for (Rigidf& joint : pose.joints) joint = in.get<Rigidf>();
    return pose;
}

}  // namespace welter
