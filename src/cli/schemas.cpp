#include "cli/schemas.h"

#include "core/embed.h"

WELTER_EMBED(welter_shot_schema, WELTER_SCHEMA_FOLDER "/shot.schema.json");
WELTER_EMBED(welter_asset_schema, WELTER_SCHEMA_FOLDER "/asset.schema.json");

namespace welter::cli {

Schema shot_schema() { return {{welter_shot_schema, welter_shot_schema_end}}; }
Schema asset_schema() { return {{welter_asset_schema, welter_asset_schema_end}}; }

}  // namespace welter::cli
