#include "shot/layers/graph.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "shot/inputs/inputs.h"
#include "shot/inputs/key.h"
#include "shot/values/quantities.h"
#include "shot/values/variety.h"

namespace welter {
namespace {

constexpr std::size_t most_layers = 1000;
/// Frames times the samples of each. An Alembic property holds no more.
constexpr double most_recorded_samples = 1e7;

struct LayerKind {
    const char* name;
    std::shared_ptr<Layer> (*read)(const Value& table, LayerGraph& graph);
};

constexpr LayerKind layer_kinds[] = {
    {"import", read_import_layer}, {"crowd", read_crowd_layer},     {"strip", read_strip_layer},
    {"flesh", read_flesh_layer},   {"suckers", read_suckers_layer}, {"fracture", read_fracture_layer},
    {"liquid", read_liquid_layer},
};

const LayerKind& read_layer_kind(const Value& table) {
    Keys words{"a layer", {}};
    for (const LayerKind& kind : layer_kinds) words.known.emplace_back(kind.name);
    std::ignore = table.entries();
    return layer_kinds[read_choice(required(table, "kind", fmt::format("\"{}\"", fmt::join(words.known, "\" or \""))),
                                   words)];
}

/// Whether text ends as a file's name does, unlike the objects "rock.001" and "Hand.L".
bool has_extension(const std::string& text) {
    const std::string extension = std::filesystem::path(text).extension();
    return extension.size() > 3 &&
           std::ranges::all_of(extension.substr(1), [](unsigned char c) { return std::isalpha(c) != 0; });
}

void warn_if_outside(const Value& table, const FrameRange& shot, Reporter& reporter) {
    const Value* frames = table.find("frames");
    if (frames == nullptr) return;
    const FrameRange own = read_frame_range(*frames);
    if (own.first <= shot.last && own.last >= shot.first) return;
    reporter.warn(fmt::format("{}: {} has frames {} to {}, and so holds still on all of {} to {}; check its frames",
                              frames->place().text(), table.key(), own.first, own.last, shot.first, shot.last));
}

}  // namespace

const Keys& common_layer_keys() {
    static const Keys keys{{}, {"kind", "export"}};
    return keys;
}

Surface read_surface(const Value& table, Surface surface) {
    // A crowd's may be drawn for each agent, and then say nothing of the crowd as a collider.
    const Value* kind = table.find("kind");
    const bool is_crowd = kind != nullptr && same_word(kind->text(), "crowd");
    const auto read = [&](std::string_view key, const Limits& limits, double& number) {
        if (const Value* value = table.find(key); value != nullptr && !(is_crowd && has_variety(*value)))
            number = read_number(*value, limits);
    };
    read("friction", not_negative, surface.friction);
    read("restitution", fraction, surface.restitution);
    return surface;
}

std::pair<std::string, std::string> split_layer_path(std::string_view text) {
    if (text.starts_with('/')) text.remove_prefix(1);
    const std::size_t slash = std::min(text.find('/'), text.size());
    return {std::string(text.substr(0, slash)), std::string(text.substr(std::min(slash + 1, text.size())))};
}

std::optional<double> placed_floor(std::optional<double> height, const Affine& placement) {
    const Mat3d& linear = placement.linear;
    const bool level = linear.y.y > 0 && std::abs(linear.x.y) + std::abs(linear.z.y) < 1e-12;
    return height && level ? std::optional(*height * linear.y.y + placement.position.y) : std::nullopt;
}

KeyedScene Input::resolve(LayerRun& run) const {
    if (feed) return feed->view;
    const LayerOutput& output = run.outputs.at(layer->info.name);
    const Hash how = source.key();
    ScenePtr& view = run.views[key_of(layer->info.name, how)];
    if (!view) view = source.view_of(output.scene);
    return {view, key_of(output.key, how), output.is_known};
}

ScenePtr Input::unsimulated() const {
    if (feed) return feed->view.scene;
    const ScenePtr scene = layer->unsimulated();
    return scene ? source.view_of(scene) : nullptr;
}

Surface Input::surface() const {
    Surface result = layer ? layer->surface : Surface{};
    result.floor = placed_floor(result.floor, source.placement());
    return result;
}

LayerGraph::LayerGraph(const Value& layers, const ShotSettings& settings, Inputs& inputs, Library library)
    : tables_(layers),
      settings_(settings),
      inputs_(inputs),
      reporter_(inputs.reporter()),
      assets_(inputs, std::move(library)) {
    if (layers.entries().size() > most_layers) {
        layers.fail(fmt::format("there are more than {} layers; split the shot", most_layers));
    }
    if (double(settings.frames.count()) * double(settings.samples.size()) > most_recorded_samples) {
        throw InputError({layers.place().file},
                         fmt::format("its frames times its samples are more than {:.0f}; use fewer of either",
                                     most_recorded_samples));
    }
    for (const Value& table : layers.entries()) {
        if (table.key().empty() || table.key().find('/') != std::string::npos) {
            table.fail(fmt::format("a layer cannot be called '{}'; give it a name without /", table.key()));
        }
        names_.push_back(table.key());
    }
    layers_.resize(names_.size());
}

const Past& LayerGraph::past() const { return inputs_.past(); }

TimeSpan LayerGraph::span_of(const FrameRange& frames) const {
    const double first = frames.first + std::min<double>(-settings_.preroll, settings_.samples.front());
    const double last = frames.last + std::ceil(std::max(0.0, settings_.samples.back()));
    return {settings_.rate.time_of(first), settings_.rate.time_of(last)};
}

std::shared_ptr<Layer> LayerGraph::layer(const std::string& name, const Value& where) {
    const std::size_t index = index_of_name(name, names_, "layer", where);
    if (!chain_.empty()) needs_[chain_.back()].insert(names_[index]);
    if (chain_.empty() && linker_) linker_->links.insert(names_[index]);
    if (layers_[index]) return layers_[index];
    if (!chain_.empty() && chain_.back() == names_[index]) {
        where.fail(
            fmt::format("the layers form a cycle: {0} -> {0}; a layer cannot use itself, so remove this, or move what "
                        "it names to a layer of its own",
                        names_[index]));
    }
    if (const auto again = std::ranges::find(chain_, names_[index]); again != chain_.end()) {
        where.fail(
            fmt::format("the layers form a cycle: {} -> {}; a layer can use only those that do not need it, so "
                        "remove one of these links",
                        fmt::join(again, chain_.end(), " -> "), *again));
    }
    const Value& table = tables_.entries()[index];
    const LayerKind& kind = read_layer_kind(table);
    chain_.push_back(names_[index]);
    std::shared_ptr<Layer> layer = kind.read(table, *this);
    chain_.pop_back();
    warn_if_outside(table, settings_.frames, reporter_);
    layer->info = {.name = names_[index], .kind = kind.name, .exported = read_flag(table, "export", true)};
    layer->needs = std::move(needs_[names_[index]]);
    order_.push_back(layer);
    return layers_[index] = layer;
}

std::vector<std::shared_ptr<const Layer>> LayerGraph::finish() {
    std::vector<std::shared_ptr<const Layer>> order = order_;
    while (!links_.empty()) {
        for (const auto& [name, link] : std::exchange(links_, {})) {
            linker_ = layers_[std::ranges::find(names_, name) - names_.begin()];
            link();
        }
    }
    linker_ = nullptr;
    // Links own nothing, so each layer that is handed out keeps them all.
    const auto all = std::make_shared<decltype(layers_)>(layers_);
    for (std::shared_ptr<const Layer>& layer : order) layer = {all, layer.get()};
    return order;
}

Input LayerGraph::open(const Value& value, const TimeSpan& span, const FrameRange& shown) {
    Input input{Source(value, settings_.rate, span)};
    Source& source = input.source;
    const std::string& text = source.name().text();
    auto [layer_name, part] = split_layer_path(text);
    const bool names_layer = tables_.find(layer_name) != nullptr && (part.empty() || !has_extension(part));
    const bool could_be_file = text.empty() || text.find_first_of(".$") != std::string::npos;
    if (const bool is_take = names_take(source.name()); is_take || (!names_layer && could_be_file)) {
        input.feed = is_take ? inputs_.take(source) : inputs_.file(source, false);
        input.outline = input.feed->view.scene;
        source.check_coverage(input.feed->animation, shown, reporter_);
        return input;
    }
    input.layer = layer(layer_name, source.name());
    input.layer->mark_needed();
    // A layer has checked itself over the shot's frames.
    const bool is_checked = !source.is_retimed() && is_within_shot(shown);
    if (!is_checked || source.has_own_clock()) input.layer->mark_all_times_needed(*this);
    source.use_scene(std::move(part));
    input.outline = source.view_of(input.layer->outline());
    if (is_checked) return input;
    source.check_samples(*input.outline, reporter_);
    source.check_coverage(animation_of(*input.outline), shown, reporter_);
    return input;
}

Input LayerGraph::input(const Value& value, const FrameRange& frames) { return open(value, span_of(frames), frames); }

Input LayerGraph::input_at(const Value& value, int frame) {
    const double time = settings_.rate.time_of(frame);
    return open(value, {time, time}, {frame, frame});
}

Input LayerGraph::widened(Input input) {
    if (input.layer) {
        input.layer->mark_all_times_needed(*this);
        input.outline = input.source.view_of(input.layer->outline());
    } else if (input.feed->span) {
        input.feed = inputs_.file(input.source, true);
        input.outline = input.feed->view.scene;
    }
    return input;
}

}  // namespace welter
