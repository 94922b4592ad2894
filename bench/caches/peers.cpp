#include <draco/compression/decode.h>
#include <draco/compression/encode.h>
#include <fmt/format.h>
#include <meshoptimizer.h>
#include <zstd.h>

#include "codec.h"
#include "runtime/detail/surface.h"

namespace welter::bench {
namespace {

/// The peers get the player's own routine for normals, which is quicker than a plain loop.
class NormalDeriver {
public:
    void operator()(Upload& upload) {
        places_.resize(std::max<std::size_t>(places_.size(), upload.vertex_count));
        normals_.resize(places_.size());
        for (std::uint32_t i = 0; i < upload.vertex_count; ++i) {
            places_[i] = wlt::Float4::of(upload.positions[i].x, upload.positions[i].y, upload.positions[i].z, 0);
        }
        wlt::derive_normals({upload.vertex_count, upload.vertex_count, upload.triangle_count, upload.indices.data()},
                            places_.data(), nullptr, normals_.data());
        for (std::uint32_t i = 0; i < upload.vertex_count; ++i) store_three(&upload.normals[i], normals_[i]);
    }

private:
    std::vector<wlt::Float4> places_, normals_;
};

std::vector<char> draco_frame(const Liquid& liquid, const LiquidFrame& frame, int speed) {
    const auto count = std::uint32_t(frame.channel.size());
    draco::Mesh mesh;
    mesh.set_num_points(count);
    const auto add = [&](draco::GeometryAttribute::Type kind, int width, draco::DataType type, const void* values,
                         std::size_t size) {
        draco::GeometryAttribute attribute;
        attribute.Init(kind, nullptr, width, type, false, std::int64_t(size), 0);
        mesh.attribute(mesh.AddAttribute(attribute, true, count))->buffer()->Write(0, values, size * count);
    };
    add(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32, frame.mesh.positions.data(), sizeof(Vec3f));
    add(draco::GeometryAttribute::GENERIC, 1, draco::DT_UINT8, frame.channel.data(), 1);
    for (const auto& [a, b, c] : frame.mesh.triangles)
        mesh.AddFace({draco::PointIndex(a), draco::PointIndex(b), draco::PointIndex(c)});
    draco::Encoder encoder;
    encoder.SetSpeedOptions(speed, speed);
    encoder.SetAttributeExplicitQuantization(draco::GeometryAttribute::POSITION, liquid.bits, 3, &liquid.origin.x,
                                             liquid.step * float((1 << liquid.bits) - 1));
    draco::EncoderBuffer out;
    if (const draco::Status status = encoder.EncodeMeshToBuffer(mesh, &out); !status.ok())
        throw std::runtime_error(status.error_msg_string());
    return *out.buffer();
}

/// Three coordinates and the channel.
using ShortVertex = std::array<std::uint16_t, 4>;

struct PackedFrame {
    std::uint32_t vertices = 0;
    std::uint32_t triangles = 0;
    /// The vertices, and the indices.
    std::array<Bytes, 2> streams;
};

PackedFrame meshoptimizer_frame(const Liquid& liquid, const LiquidFrame& frame) {
    std::vector<ShortVertex> vertices(frame.channel.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        for (int axis = 0; axis < 3; ++axis)
            vertices[i][axis] =
                std::uint16_t(std::lround((frame.mesh.positions[i][axis] - liquid.origin[axis]) / liquid.step));
        vertices[i][3] = frame.channel[i];
    }
    std::vector<std::uint32_t> indices(3 * frame.mesh.triangles.size());
    meshopt_optimizeVertexCacheStrip(indices.data(), frame.mesh.triangles[0].data(), indices.size(), vertices.size());
    vertices.resize(meshopt_optimizeVertexFetch(vertices.data(), indices.data(), indices.size(), vertices.data(),
                                                vertices.size(), sizeof(ShortVertex)));
    const auto compressed = [](const std::uint8_t* plain, std::size_t size) {
        Bytes bytes(ZSTD_compressBound(size));
        bytes.resize(ZSTD_compress(bytes.data(), bytes.size(), plain, size, 19));
        return bytes;
    };
    std::vector<std::uint8_t> plain(meshopt_encodeVertexBufferBound(vertices.size(), sizeof(ShortVertex)) +
                                    meshopt_encodeIndexBufferBound(indices.size(), vertices.size()));
    PackedFrame packed{std::uint32_t(vertices.size()), std::uint32_t(indices.size() / 3)};
    // Which of its levels and versions suits zstd best depends on the data.
    for (const auto& [level, version] : {std::pair(0, 0), {0, 1}, {2, 1}, {3, 1}}) {
        Bytes bytes = compressed(
            plain.data(), meshopt_encodeVertexBufferLevel(plain.data(), plain.size(), vertices.data(), vertices.size(),
                                                          sizeof(ShortVertex), level, version));
        if (packed.streams[0].empty() || bytes.size() < packed.streams[0].size()) packed.streams[0] = std::move(bytes);
    }
    packed.streams[1] =
        compressed(plain.data(), meshopt_encodeIndexBuffer(plain.data(), plain.size(), indices.data(), indices.size()));
    return packed;
}

}  // namespace

Codec draco_codec(const Liquid& liquid, int speed) {
    Codec codec{fmt::format("Draco, speed {}", speed)};
    std::vector<std::vector<char>> frames;
    frames.reserve(liquid.frames.size());
    for (const LiquidFrame& frame : liquid.frames)
        codec.bytes += frames.emplace_back(draco_frame(liquid, frame, speed)).size();
    codec.decode = [frames = std::move(frames), derive = NormalDeriver()](std::size_t frame, Upload& upload) mutable {
        draco::DecoderBuffer in;
        in.Init(frames[frame].data(), frames[frame].size());
        const std::unique_ptr<draco::Mesh> mesh = draco::Decoder().DecodeMeshFromBuffer(&in).value();
        const draco::PointAttribute &positions = *mesh->attribute(0), &channel = *mesh->attribute(1);
        upload.vertex_count = mesh->num_points();
        upload.triangle_count = mesh->num_faces();
        for (std::uint32_t i = 0; i < upload.vertex_count; ++i) {
            std::memcpy(static_cast<void*>(&upload.positions[i]),
                        positions.GetAddressOfMappedIndex(draco::PointIndex(i)), sizeof(Vec3f));
            upload.channel[i] = *channel.GetAddressOfMappedIndex(draco::PointIndex(i));
        }
        std::memcpy(upload.indices.data(), static_cast<const void*>(&mesh->face(draco::FaceIndex(0))),
                    upload.triangle_count * sizeof(baking::Triple));
        derive(upload);
    };
    return codec;
}

Codec meshoptimizer_codec(const Liquid& liquid) {
    Codec codec{"meshoptimizer and zstd"};
    std::vector<PackedFrame> frames;
    frames.reserve(liquid.frames.size());
    std::size_t most = 0;
    for (const LiquidFrame& frame : liquid.frames) {
        const PackedFrame& packed = frames.emplace_back(meshoptimizer_frame(liquid, frame));
        codec.bytes += packed.streams[0].size() + packed.streams[1].size();
        most = std::max<std::size_t>(most, packed.vertices + packed.triangles);
    }
    codec.decode = [frames = std::move(frames), origin = liquid.origin, step = liquid.step, derive = NormalDeriver(),
                    zstd = std::shared_ptr<ZSTD_DCtx>(ZSTD_createDCtx(), ZSTD_freeDCtx),
                    plain = std::vector<std::uint8_t>(20 * most + 1024),
                    vertices = std::vector<ShortVertex>(most)](std::size_t frame, Upload& upload) mutable {
        const PackedFrame& packed = frames[frame];
        const auto unpack = [&](const Bytes& bytes) {
            return ZSTD_decompressDCtx(zstd.get(), plain.data(), plain.size(), bytes.data(), bytes.size());
        };
        meshopt_decodeVertexBuffer(vertices.data(), packed.vertices, sizeof(ShortVertex), plain.data(),
                                   unpack(packed.streams[0]));
        meshopt_decodeIndexBuffer(upload.indices.data(), 3 * packed.triangles, sizeof(std::uint32_t), plain.data(),
                                  unpack(packed.streams[1]));
        upload.vertex_count = packed.vertices;
        upload.triangle_count = packed.triangles;
        for (std::uint32_t i = 0; i < packed.vertices; ++i) {
            upload.positions[i] = origin + Vec3f(vertices[i][0], vertices[i][1], vertices[i][2]) * step;
            upload.channel[i] = std::uint8_t(vertices[i][3]);
        }
        derive(upload);
    };
    return codec;
}

}  // namespace welter::bench
