#pragma once

#include "surface.h"

/// A block of a deforming mesh: each point's path is a weighted sum of a few paths that all share, with corrections
/// wherever that strays too far. See "Deforming meshes" in docs/wlt.md.
namespace wlt {

struct Correction {
    uint32_t point;
    /// In steps of `correction_step`.
    int32_t offset[3];
};

/// The shared paths of a frame: one that all points follow, three for the rest position, and three for each field.
constexpr uint32_t path_count(uint32_t fields) { return 4 + 3 * fields; }

/// One frame before its corrections, in steps, with the rest's channel. `weights` holds field after field.
void blend_paths(const Int4* rest, uint32_t points, const Int4* weights, uint32_t fields, const Float4* paths,
                 Float4* positions);

inline Float4 corrected(Float4 position, const Correction& correction, float step) {
    return position +
           Float4::from(Int4::of(correction.offset[0], correction.offset[1], correction.offset[2], 0)) * step;
}

class DeformingPlayer {
public:
    template <class Memory>
    void lay_out(Memory& memory, const Object& object) {
        weights_ = memory.template take<Int4>(uint64_t(object.most_fields) * object.most.points);
        paths_ = memory.template take<Float4>(uint64_t(object.shapes.longest) * path_count(object.most_fields));
        first_corrections_ = memory.template take<uint32_t>(object.shapes.longest + 1);
        corrections_ = memory.template take<Correction>(object.most_corrections);
    }
    /// What `seek` borrows from its scratch memory, beside a chunk and `list_scratch`.
    [[nodiscard]] static uint64_t scratch_size(const Object& object);

    [[nodiscard]] bool seek(Fetcher& fetcher, const Object& object, const Block& block, const Surface& rest,
                            const Neighbours* neighbours, Arena scratch);
    /// A frame of the block that was sought.
    void positions(uint32_t frame, const Surface& rest, Float4* positions) const;

private:
    bool read_paths(Reader& in, uint32_t frames, Arena scratch);
    bool read_corrections(Reader& in, uint32_t frames, uint32_t most, uint32_t points, Arena scratch);

    const Block* block_ = nullptr;
    uint32_t fields_ = 0;
    float correction_step_ = 0;
    Int4* weights_ = nullptr;
    Float4* paths_ = nullptr;
    uint32_t* first_corrections_ = nullptr;
    Correction* corrections_ = nullptr;
};

}  // namespace wlt
