import * as THREE from "three";

const NOISE = /* glsl */ `
  varying vec3 vSpot;
  varying vec3 vFacing;
  float hash(vec2 p) {
    vec3 q = fract(p.xyx * 0.1031);
    q += dot(q, q.yzx + 33.33);
    return fract((q.x + q.y) * q.z);
  }
  float noise(vec2 p) {
    vec2 i = floor(p), f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(i), hash(i + vec2(1, 0)), f.x), mix(hash(i + vec2(0, 1)), hash(i + 1.0), f.x), f.y);
  }
  // 1 on the lines of a unit grid, fading out before they get finer than pixels.
  float joints(vec2 p, vec2 width, vec2 pixel) {
    vec2 line = 1.0 - smoothstep(width - pixel, width + pixel, 0.5 - abs(fract(p) - 0.5));
    line *= 1.0 - smoothstep(0.2, 0.55, pixel);
    return max(line.x, line.y);
  }`;

/** A lit material whose colour a few lines of GLSL work over, knowing the point `vSpot` and the normal `vFacing`. */
function patterned(name: string, declared: string, pattern: string, parameters: THREE.MeshLambertMaterialParameters) {
  const material = new THREE.MeshLambertMaterial(parameters);
  const uniforms = { plain: { value: 0 } };
  material.customProgramCacheKey = () => name;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = `varying vec3 vSpot; varying vec3 vFacing; ${declared}\n${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      /* glsl */ `#include <begin_vertex>
      #ifdef USE_INSTANCING
        vSpot = (instanceMatrix * vec4(position, 1.0)).xyz;
        vFacing = mat3(instanceMatrix) * normal;
        vLook = look;
      #else
        vSpot = position;
        vFacing = normal;
        vBlock = block;
      #endif`,
    );
    const varyings = declared.replace(/attribute[^;]*;/g, "");
    shader.fragmentShader = `uniform float plain; ${varyings}\n${NOISE}\n${shader.fragmentShader}`.replace(
      "#include <emissivemap_fragment>",
      pattern,
    );
  };
  /** `plain` is 1 while a layer's colours should stand out. */
  return { material, plain: uniforms.plain };
}

/** The patterns of the materials that have one. */
export const PATTERNS = new Map([
  ["wood", 1],
  ["stone", 2],
  ["thatch", 3],
]);

/** Planks, masonry and thatch. Each instance's `look` is its pattern and how hot it glows. */
export function pieceMaterial(cut: THREE.Plane) {
  const pattern = /* glsl */ `
    vec3 facing = abs(vFacing);
    bool level = facing.z > 0.7;
    vec2 p = level ? vSpot.xy : vec2(facing.x > facing.y ? vSpot.y : vSpot.x, vSpot.z);
    vec2 size = vLook.x < 1.5 ? vec2(0.333, level ? 2.0 : 3.0) : vLook.x < 2.5 ? vec2(1.0, level ? 1.0 : 0.5) : vec2(0.11, 0.667);
    p /= size;
    vec2 pixel = fwidth(p);
    if (vLook.x < 1.5) p.y += 0.5 * floor(p.x); else p.x += 0.5 * floor(p.y);
    float grain = (hash(floor(p)) - 0.5) * 0.26 * (1.0 - smoothstep(0.5, 1.5, max(pixel.x, pixel.y)));
    float shade = grain - 0.3 * joints(p, 0.022 / size, pixel);
    diffuseColor.rgb *= 1.0 + step(0.5, vLook.x) * shade * (1.0 - 0.65 * plain);
    totalEmissiveRadiance += vLook.y * vec3(0.4, 0.07, 0.0) * noise(2.0 * p * size);
    // A layer's colours should match its legend in the shade too.
    totalEmissiveRadiance += 0.42 * plain * diffuseColor.rgb;
    diffuseColor.rgb *= 1.0 - 0.42 * plain;
    // The inside shows only where the height slider has cut a piece open.
    if (!gl_FrontFacing) {
      totalEmissiveRadiance = 0.3 * diffuseColor.rgb;
      diffuseColor.rgb = vec3(0.0);
    }`;
  return patterned("piece", "attribute vec2 look; varying vec2 vLook;", pattern, {
    clippingPlanes: [cut],
    clipShadows: true,
    shadowSide: THREE.BackSide,
    forceSinglePass: true,
  });
}

/** A vertex's `block` colour, or else grass where it is level and rock where it is steep. Its red says how near the water it is. */
export function groundMaterial() {
  const pattern = /* glsl */ `
    vec2 p = vSpot.xy;
    float broad = noise(p / 19.0), fine = noise(p / 2.7), speck = noise(p * 1.9);
    vec3 grass = mix(vec3(0.1, 0.2, 0.06), vec3(0.26, 0.33, 0.1), 0.7 * broad + 0.3 * fine);
    vec3 rock = mix(vec3(0.21, 0.17, 0.13), vec3(0.33, 0.29, 0.23), 0.6 * broad + 0.4 * noise(p / 1.6 + 0.4 * vSpot.z));
    vec3 colour = mix(rock, grass, smoothstep(0.42, 0.74, normalize(vFacing).z + 0.12 * (fine - 0.5)));
    colour = mix(colour, vec3(0.52, 0.44, 0.27), smoothstep(0.15, 0.4, vColor.r + 0.12 * (fine - 0.5)));
    colour = mix(colour, vBlock.rgb * (0.72 + 0.14 * broad + 0.1 * fine), vBlock.a);
    colour = mix(colour, vec3(0.02, 0.1, 0.17), smoothstep(0.45, 1.0, vColor.r));
    colour *= 0.94 + 0.12 * speck - 0.1 * joints(p, vec2(0.012), 4.0 * fwidth(p));
    diffuseColor.rgb = mix(colour, vec3(0.2 + 0.5 * dot(colour, vec3(0.3, 0.6, 0.1))), 0.8 * plain);`;
  return patterned("ground", "attribute vec4 block; varying vec4 vBlock;", pattern, { vertexColors: true });
}

/** Makes a material melt into the haze toward the rim of a disc: its centre's x and y, and its radius. */
export function hazed<T extends THREE.Material>(material: T, disc: THREE.Vector3): T {
  const before = material.onBeforeCompile.bind(material);
  material.onBeforeCompile = (shader, renderer) => {
    before(shader, renderer);
    shader.uniforms.disc = { value: disc };
    const declared = "uniform vec3 disc; varying float vRim;\n";
    shader.vertexShader =
      declared +
      shader.vertexShader.replace("#include <fog_vertex>", "$& \n vRim = distance(position.xy, disc.xy) - disc.z;");
    const melt = "$& \n gl_FragColor = mix(gl_FragColor, vec4(fogColor, 1.0), smoothstep(-26.0, 0.0, vRim));";
    shader.fragmentShader = declared + shader.fragmentShader.replace("#include <fog_fragment>", melt);
  };
  return material;
}
