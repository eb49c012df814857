eval terminal(580, 2)
eval log_axes
set xlabel 'tolerance / scale'
set xrange [7e-7:0.015]
set ylabel 'ns a ray'
eval decades
eval lines
