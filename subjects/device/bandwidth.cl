// Two ways to move eight columns' worth of memory and do nothing else.

kernel void copy(global float4 *memory, uint quarter) {
    size_t i = get_global_id(0);
    memory[quarter + i] = memory[i];
}

kernel void add_columns(global float *memory, uint stride) {
    global float *ray = memory + get_global_id(0);
    ray[7 * stride] = (ray[0] + ray[stride]) + (ray[2 * stride] + ray[3 * stride]) +
                      (ray[4 * stride] + ray[5 * stride]) + ray[6 * stride];
}
