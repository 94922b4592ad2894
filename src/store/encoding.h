#pragma once

#include <any>

#include "scene/puppet.h"
#include "scene/scene.h"
#include "store/chunks.h"

/// The bytes of the scene model's types. A long array goes into a chunk of its own, so that it is stored once.
namespace welter {

/// Arrays up to this size lie among the bytes of whatever has them. Bytes.
inline constexpr std::size_t largest_inline_array = 256;

/// The long arrays of one sample with their hashes. The next sample of an object mostly has the same ones, which are
/// then neither hashed nor read again.
struct KnownArray {
    Hash hash;
    /// The Array itself, which keeps `data` from being used for another.
    std::any array;
    const void* data = nullptr;
};
using KnownArrays = std::vector<KnownArray>;

class Encoder : public ByteWriter {
public:
    explicit Encoder(ChunkSink::Batch& batch, KnownArrays earlier = {}) : batch_(batch), earlier_(std::move(earlier)) {}

    void put_attributes(const std::vector<Attribute>& attributes);
    void put_mesh(const Mesh& mesh);
    void put_points(const Points& points);
    void put_curves(const Curves& curves);
    /// Must come last.
    void put_camera(const Camera& camera);
    void put_events(std::span<const Event> events);
    /// All but the clips.
    void put_model(const Model& model);
    void put_clip(const Clip& clip);
    /// All but the model.
    void put_puppet(const Puppet& puppet);

    /// Stores what was put as one chunk.
    Hash finish() { return batch_.put(bytes()); }
    [[nodiscard]] KnownArrays take_arrays() { return std::move(arrays_); }

private:
    template <class T>
    void put_array(const Array<T>& array, int width = 1);

    ChunkSink::Batch& batch_;
    KnownArrays earlier_;
    KnownArrays arrays_;
};

/// Reads what an Encoder wrote.
class Decoder : public ByteReader {
public:
    Decoder(const Chunks& chunks, Bytes bytes, KnownArrays earlier = {})
        : ByteReader(bytes, chunks.place()), chunks_(chunks), bytes_(std::move(bytes)), earlier_(std::move(earlier)) {}
    Decoder(const Chunks& chunks, const Hash& chunk) : Decoder(chunks, chunks.read(chunk)) {}
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;

    [[nodiscard]] std::vector<Attribute> get_attributes();
    [[nodiscard]] Mesh get_mesh();
    [[nodiscard]] Points get_points();
    [[nodiscard]] Curves get_curves();
    [[nodiscard]] Camera get_camera();
    [[nodiscard]] std::vector<Event> get_events();
    [[nodiscard]] Model get_model();
    [[nodiscard]] Clip get_clip();
    [[nodiscard]] Puppet get_puppet();

    /// From now on, long arrays come out empty, and `visit` is told of their chunks. It must outlive the decoder.
    void skip_arrays(const ChunkVisitor& visit) { skip_ = &visit; }

    [[nodiscard]] KnownArrays take_arrays() { return std::move(arrays_); }

private:
    template <class T>
    Array<T> get_array();
    Attribute::Values get_values(std::uint32_t type);

    const Chunks& chunks_;
    Bytes bytes_;
    KnownArrays earlier_;
    KnownArrays arrays_;
    const ChunkVisitor* skip_ = nullptr;
};

/// Writes a count, and then each of `values` by `put`.
template <class Range, class Put>
void put_each(ByteWriter& out, const Range& values, const Put& put) {
    out.put(std::uint64_t(values.size()));
    for (const auto& value : values) put(value);
}

/// Reads a count, and then as many values by `get`.
template <class Get>
[[nodiscard]] auto get_each(ByteReader& in, const Get& get) {
    std::vector<decltype(get())> values;
    for (auto left = in.get<std::uint64_t>(); left > 0; --left) values.push_back(get());
    return values;
}

/// A byte that says whether there is a value, and then the value.
template <class T>
void put_optional(ByteWriter& out, const std::optional<T>& value) {
    out.put(std::uint8_t(value.has_value()));
    if (value) out.put(*value);
}

template <class T>
[[nodiscard]] std::optional<T> get_optional(ByteReader& in) {
    return in.get<bool>() ? std::optional(in.get<T>()) : std::nullopt;
}

}  // namespace welter
