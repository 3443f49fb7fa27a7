// A ghost's colour. It is shaded by the way that each face looks and not by lights, so it is as clear at night.
shader_type spatial;
render_mode unshaded;

uniform vec4 colour : source_color;

void fragment() {
	vec3 facing = (INV_VIEW_MATRIX * vec4(NORMAL, 0.0)).xyz;
	ALBEDO = colour.rgb * dot(facing * facing, vec3(0.45, 1.0, 0.72));
	ALPHA = colour.a;
}
