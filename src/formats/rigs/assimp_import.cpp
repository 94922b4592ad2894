#include "formats/rigs/assimp_import.h"

#include <assimp/config.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <mutex>

#include "core/text.h"
#include "formats/rigs/assimp_math.h"

#ifdef __SANITIZE_ADDRESS__
// assimp leaks the keys of blend shapes, and what it has built of a file that it then refuses.
// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() { return "leak:libassimp"; }
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_options() { return "print_suppressions=0"; }
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
#endif

namespace welter::rigs {
namespace {

/// Collects the errors that assimp logs and then carries on from. Its log is global, so one exists at a time.
class ErrorLog {
public:
    ErrorLog() : lock_(mutex()) {
        // The logger owns the stream.
        Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0)
            ->attachStream(new Stream(errors_), Assimp::Logger::Err);
    }
    ErrorLog(const ErrorLog&) = delete;
    ErrorLog& operator=(const ErrorLog&) = delete;
    ~ErrorLog() { Assimp::DefaultLogger::kill(); }

    [[nodiscard]] const std::vector<std::string>& errors() const { return errors_; }

private:
    struct Stream : Assimp::LogStream {
        explicit Stream(std::vector<std::string>& into) : lines(into) {}
        void write(const char* message) override {
            const std::string_view line = message;
            const std::size_t prefix = line.find(": ");
            // It counts a mesh with no material as an error.
            if (line.find("no material assigned") != std::string_view::npos) return;
            if (prefix != std::string_view::npos) lines.emplace_back(trimmed(line.substr(prefix + 2)));
        }
        std::vector<std::string>& lines;
    };

    static std::mutex& mutex() {
        static std::mutex shared;
        return shared;
    }

    std::scoped_lock<std::mutex> lock_;
    std::vector<std::string> errors_;
};

/// assimp gives half the angle of view for FBX, and the whole for glTF.
Camera lens_of(const aiCamera& source, bool is_fbx, double metres_per_unit) {
    Camera camera;
    const double half_angle = source.mHorizontalFOV * (is_fbx ? 1 : 0.5);
    // With no aspect ratio the angle is the vertical one.
    const bool has_aspect = source.mAspect > 0 && std::isfinite(source.mAspect);
    if (has_aspect) camera.aperture_height = camera.aperture_width / source.mAspect;
    if (half_angle > 0 && half_angle < pi / 2) {
        const double aperture = has_aspect ? camera.aperture_width : camera.aperture_height;
        camera.focal_length = aperture / 2 * trig::cos(half_angle) / trig::sin(half_angle);
    }
    if (source.mClipPlaneNear > 0 && source.mClipPlaneFar > source.mClipPlaneNear) {
        camera.near_clip = source.mClipPlaneNear * metres_per_unit;
        camera.far_clip = source.mClipPlaneFar * metres_per_unit;
    }
    return camera;
}

Affine turn_of(const aiCamera& camera) {
    const Vec3d back = -from_assimp(camera.mLookAt), up = from_assimp(camera.mUp);
    return {{cross(up, back), up, back}, {}};
}

/// Adds every node to `tree`, parents first, and returns assimp's node for each.
std::vector<const aiNode*> list_nodes(const aiNode& root, double metres_per_unit, NodeTree& tree) {
    struct Pending {
        const aiNode* node;
        int parent, depth;
    };
    std::vector<const aiNode*> sources;
    for (std::vector<Pending> pending{{&root, -1, 0}}; !pending.empty();) {
        const auto [source, parent, depth] = pending.back();
        pending.pop_back();
        Node node{source->mName.C_Str(), parent, from_assimp(source->mTransformation, metres_per_unit)};
        node.is_pivot = node.name.find(pivot_mark) != std::string::npos;
        if (!is_finite(node.rest))
            throw damaged(tree.place, fmt::format("the transform of \"{}\" is not a number", node.name));
        if (depth > deepest_nesting) {
            throw InputError(tree.place, fmt::format("nodes nest more than {} deep; flatten them", deepest_nesting));
        }
        const int index = source != &root ? int(sources.size()) : -1;
        for (unsigned i = source->mNumChildren; i-- > 0;) {
            pending.push_back({source->mChildren[i], index, depth + (node.is_pivot ? 0 : 1)});
        }
        if (index < 0) continue;
        sources.push_back(source);
        tree.nodes.push_back(std::move(node));
    }
    return sources;
}

}  // namespace

AssimpFile::AssimpFile(std::string_view bytes, const char* extension, Place place, Reporter& reporter)
    : importer_(std::make_unique<Assimp::Importer>()),
      place_(std::move(place)),
      is_fbx_(std::string_view(extension) == "fbx") {
    importer_->SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
    importer_->SetPropertyBool(AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, true);
    importer_->SetPropertyBool(AI_CONFIG_IMPORT_FBX_OPTIMIZE_EMPTY_ANIMATION_CURVES, false);
    importer_->SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_LIGHTS, false);
    const ErrorLog log;
    const aiScene* scene = importer_->ReadFileFromMemory(bytes.data(), bytes.size(), 0, extension);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        throw damaged(place_, fmt::format("cannot be read ({})", trimmed(importer_->GetErrorString())));
    }
    for (const std::string& error : log.errors()) {
        if (error.starts_with("FBX-")) throw damaged(place_, fmt::format("an object cannot be read ({})", error));
    }
    if (!log.errors().empty()) reporter.warn(fmt::format("{}: {}", place_.file, listed(log.errors(), 3)));
}

AssimpFile::~AssimpFile() = default;

const aiScene& AssimpFile::scene() const { return *importer_->GetScene(); }

NodeTree AssimpFile::nodes(double metres_per_unit) const {
    NodeTree tree{place_};
    const std::vector<const aiNode*> sources = list_nodes(*scene().mRootNode, metres_per_unit, tree);
    const std::map<std::string, int> by_name = nodes_by_name(tree);
    const ShapeContext context{scene(), place_, metres_per_unit, by_name};
    std::map<std::vector<unsigned>, std::shared_ptr<const Shape>> unskinned;
    for (int i = 0; i < int(sources.size()); ++i) {
        const std::vector<unsigned> meshes(sources[i]->mMeshes, sources[i]->mMeshes + sources[i]->mNumMeshes);
        if (meshes.empty()) continue;
        std::shared_ptr<const Shape>& shared = unskinned[meshes];
        const auto& shape = tree.nodes[i].shape = shared ? shared : merge_primitives(*sources[i], i, context);
        if (shape && shape->skin.bindings.empty()) shared = shape;
    }
    for (const aiCamera* camera : std::span(scene().mCameras, scene().mNumCameras)) {
        const auto found = by_name.find(camera->mName.C_Str());
        if (found == by_name.end()) continue;
        tree.nodes[found->second].camera = lens_of(*camera, is_fbx_, metres_per_unit);
        tree.nodes[found->second].camera_turn = turn_of(*camera);
    }
    return tree;
}

std::map<std::string, int> nodes_by_name(const NodeTree& tree) {
    std::map<std::string, int> by_name;
    for (int i = 0; i < int(tree.nodes.size()); ++i) by_name.emplace(tree.nodes[i].name, i);
    return by_name;
}

}  // namespace welter::rigs
