// The terrain view's default ground: a block's own colour, or else grass, and rock where it is steep.
shader_type spatial;

#include "pieces/wear.gdshaderinc"

uniform vec3 grass : source_color = vec3(0.36, 0.5, 0.25);
uniform vec3 rock : source_color = vec3(0.47, 0.43, 0.38);
uniform bool has_colours = false;

varying float level;
varying vec3 place;

void vertex() {
	level = NORMAL.y;
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	if (!OUTPUT_IS_SRGB) {
		COLOR.rgb = pow(COLOR.rgb, vec3(2.2));
	}
}

void fragment() {
	vec3 usual = mix(rock, grass, smoothstep(0.55, 0.8, level));
	float mottle = 0.9 + 0.14 * blotches(place * 0.23) + 0.06 * blotches(place * 1.9);
	ALBEDO = mix(usual, COLOR.rgb, has_colours ? COLOR.a : 0.0) * (OUTPUT_IS_SRGB ? mottle : pow(mottle, 2.2));
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}
