#include "cli/json.h"

namespace welter::cli {
namespace {

Json with_figures(Json json, const StreamBytes& streams, const Fidelity& fidelity) {
    json["vertices"] = fidelity.vertices;
    json["triangles"] = fidelity.triangles;
    json["bytes"] = streams.total();
    for (std::size_t i = 0; i < stream_names.size(); ++i) json["streams"][stream_names[i]] = streams.bytes[i];
    json["simplified"] = fidelity.is_simplified;
    json["error"] = {{"rms", fidelity.error.rms()}, {"largest", fidelity.error.largest}};
    json["half_precision_error"] = {{"rms", fidelity.half_error.rms()}, {"largest", fidelity.half_error.largest}};
    if (const EllipsoidCounts& counts = fidelity.ellipsoids; counts.total > 0) {
        json["ellipsoids"] = {{"total", counts.total},
                              {"most", counts.most},
                              {"ids", counts.ids},
                              {"within_error", counts.share_within()}};
    }
    return json;
}

Json json_of_object(const ObjectReport& object) {
    return with_figures({{"path", object.path},
                         {"kind", name_of(object.kind)},
                         {"frames", object.frames},
                         {"stored_normals", object.has_stored_normals}},
                        object.streams, object.fidelity);
}

Json json_of_cache(const BakedFile& baked) {
    const BakeReport& report = baked.report;
    Json json = with_figures({{"input", baked.input},
                              {"take", or_null(baked.take)},
                              {"output", baked.file.string()},
                              {"frames", report.frames},
                              {"diagonal", report.diagonal},
                              {"error_bound", report.fidelity.is_simplified || report.ellipsoid_error
                                                  ? Json()
                                                  : Json(std::max(report.error_bound, report.fidelity.error.largest))},
                              {"channel_range", or_null(report.channel_range)}},
                             report.streams, report.fidelity);
    if (report.ellipsoid_error) json["ellipsoids"]["error"] = *report.ellipsoid_error;
    json["objects"] = list_of(report.objects, json_of_object);
    return json;
}

}  // namespace

Json json_of(const Baked& baked) { return {{"caches", list_of(baked.files, json_of_cache)}}; }

}  // namespace welter::cli
