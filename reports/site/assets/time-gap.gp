eval terminal(580, 2)
eval log_axes
set xlabel 'gap, in scene units'
set xrange [7e-6:0.15]
set ylabel 'ns a ray'
eval decades
eval lines
