// Wrong on purpose: it indexes push constants per invocation. It is never run.
#version 450

layout(local_size_x = 4) in;

layout(binding = 0) writeonly buffer Target { uint target[]; };
layout(push_constant) uniform Push { uint words[4]; } push;

void main() {
    target[gl_LocalInvocationIndex] = push.words[3u - gl_LocalInvocationIndex];
}
