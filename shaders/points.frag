#version 460

layout(location = 0) flat in vec3 radiance;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(radiance, 0.0);
}
