eval terminal(580, 2)
eval log_axes
eval level
set xlabel 'rays that share an origin'
set ylabel 'raster time / BVH time'
eval decades
eval lines
