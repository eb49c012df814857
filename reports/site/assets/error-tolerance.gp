eval terminal(580, 2)
eval log_axes
set xlabel 'tolerance / scale'
set xrange [7e-7:0.015]
set ylabel 'median error of t, in scene units'
eval decades
eval lines
