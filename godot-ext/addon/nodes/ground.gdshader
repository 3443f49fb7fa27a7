// The terrain view's default ground.
shader_type spatial;

uniform vec3 grass : source_color = vec3(0.36, 0.5, 0.25);
uniform vec3 rock : source_color = vec3(0.47, 0.43, 0.38);

varying float level;

void vertex() {
	level = NORMAL.y;
}

void fragment() {
	ALBEDO = mix(rock, grass, smoothstep(0.55, 0.8, level));
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}
