// Cracks and flames, drawn from where a point is in the world, so that a mesh needs no UVs.

float dice(vec3 cell) {
	vec3 mixed = fract(cell * vec3(0.1731, 0.2417, 0.1193) + 0.37);
	mixed += dot(mixed, mixed.yzx + 21.7);
	return fract((mixed.x + mixed.y) * mixed.z);
}

float blotches(vec3 at) {
	vec3 cell = floor(at);
	vec3 along = smoothstep(0.0, 1.0, at - cell);
	vec4 low = vec4(dice(cell), dice(cell + vec3(1, 0, 0)), dice(cell + vec3(0, 0, 1)), dice(cell + vec3(1, 0, 1)));
	cell.y += 1.0;
	vec4 high = vec4(dice(cell), dice(cell + vec3(1, 0, 0)), dice(cell + vec3(0, 0, 1)), dice(cell + vec3(1, 0, 1)));
	vec4 layer = mix(low, high, along.y);
	vec2 row = mix(layer.xy, layer.zw, along.z);
	return mix(row.x, row.y, along.x);
}

// How dark a point is, from 0 to 1, on a piece that is damaged (1) or critical (2).
float cracks(vec3 at, float state) {
	float field = 0.75 * blotches(at * 1.3) + 0.25 * blotches(at * 5.1);
	float line = 1.0 - smoothstep(0.004, 0.012 * state, abs(field - 0.5));
	float soot = 0.2 * state * (0.4 + blotches(at * 2.3 + 7.0));
	return min(max(0.9 * line, soot), 1.0);
}

// How much of a point on a burning piece is flame, from 0 to 1.
float flames(vec3 at, float time) {
	float rising = blotches(vec3(at.x * 3.0, at.y * 1.5 - time * 2.5, at.z * 3.0));
	return smoothstep(0.25, 0.75, rising);
}

vec3 flame_colour(float heat) {
	return mix(vec3(0.9, 0.12, 0.0), vec3(1.0, 0.7, 0.1), heat * heat);
}
