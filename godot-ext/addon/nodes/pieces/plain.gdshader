// The look of a kind that has no art: its material's colour and grain.
// An instance's colour is its tint, and its custom data is its damage state, whether it burns, and its grain.
shader_type spatial;

#include "wear.gdshaderinc"

varying vec3 place;
varying vec3 facing;
varying flat vec3 marks;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = normalize(mat3(MODEL_MATRIX) * NORMAL);
	marks = INSTANCE_CUSTOM.xyz;
	if (!OUTPUT_IS_SRGB) {
		COLOR.rgb = pow(COLOR.rgb, vec3(2.2));
	}
}

// Boards, blocks or plates of a size, with every other row shifted by a part of one.
float courses(vec2 at, vec2 size, float shift, float joint, float variety) {
	vec2 scaled = at / size;
	scaled.x += shift * floor(scaled.y);
	vec2 from_joint = (0.5 - abs(fract(scaled) - 0.5)) * size;
	float blur = length(fwidth(at));
	float in_joint = 1.0 - smoothstep(0.012, 0.02 + blur, min(from_joint.x, from_joint.y));
	float shade = (1.0 + variety * (dice(vec3(floor(scaled), 3.0)) - 0.5)) * (1.0 - joint * in_joint);
	// From far off the grain would only shimmer.
	return mix(shade, 0.95, smoothstep(0.1, 0.5, blur / size.y));
}

void fragment() {
	vec3 side = abs(facing);
	bool is_level = side.y > 0.98;
	vec2 at = is_level ? place.xz : side.x > side.z ? place.zy : place.xy;
	// On a slope the rows follow the height.
	at.y *= !is_level && side.y > 0.5 ? 2.0 : 1.0;
	int grain = int(marks.z + 0.5);
	float shade = 1.0;
	if (grain == 1) {
		shade = courses(at + 0.1, vec2(0.07, 0.4), 0.37, 0.12, 0.3) * (0.85 + 0.2 * fract((at.y + 0.1) / 0.4));
	} else if (grain == 2) {
		shade = courses(at + 0.1, vec2(2.0, 0.25), 0.37, 0.4, 0.22);
	} else if (grain == 3) {
		shade = courses(at + 0.1, vec2(0.66, 0.333), 0.5, 0.32, 0.22);
	} else if (grain == 4) {
		shade = courses(at + 0.1, vec2(1.0), 0.0, 0.4, 0.08);
	}
	float heat = marks.y > 0.5 ? flames(place, TIME) : 0.0;
	shade *= (marks.x > 0.5 ? 1.0 - cracks(place, marks.x) : 1.0) * (marks.y > 0.5 ? 0.5 - 0.5 * heat : 1.0);
	ALBEDO = COLOR.rgb * (OUTPUT_IS_SRGB ? shade : pow(shade, 2.2));
	EMISSION = flame_colour(heat) * heat;
	ROUGHNESS = grain == 4 ? 0.5 : 0.95;
	SPECULAR = grain == 4 ? 0.5 : 0.1;
}
