// Laid over a game's own materials, to show what has happened to a piece.
shader_type spatial;
render_mode blend_mix, depth_draw_never, specular_disabled;

#include "wear.gdshaderinc"

uniform vec4 tint : source_color = vec4(0.0);
uniform float state = 0.0;
uniform bool is_burning = false;

varying vec3 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	float heat = is_burning ? flames(place, TIME) : 0.0;
	float dark = max(state > 0.0 ? cracks(place, state) : 0.0, is_burning ? 0.5 + 0.5 * heat : 0.0);
	ALPHA = dark + tint.a * (1.0 - dark);
	ALBEDO = tint.rgb * tint.a * (1.0 - dark) / max(ALPHA, 0.001);
	EMISSION = flame_colour(heat) * heat;
}
