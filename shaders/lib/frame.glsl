// What every pass knows about the frame. Mirrors src/render/frame.rs.

struct Eye {
    // Depth is reversed: NEAR / distance ahead.
    mat4 clip_from_world;
    // From (x, y, 1) in clip space to a direction in the world.
    mat3 ray_from_clip;
    vec3 position;
    // Pixels per radian, straight ahead.
    float focal;
};

struct Frame {
    Eye eyes[2];
    vec3 head;
    int top_level;
    ivec2 size;
    ivec2 atlas_size;
    ivec2 tiles;
    // Addresses, on the compute path.
    uvec2 sums;
    uvec2 touches;
};

layout(binding = 0) uniform FrameBlock { Frame frame_block; };

// Read once at the start, since not every driver lifts loads out of loops.
Frame frame = frame_block;

const float NEAR = 0.02;

// In a vertex shader. A pass runs once for each eye, and numbers its one instance so.
#define EYE gl_InstanceIndex
