eval terminal(580, 2)
eval log_axes
unset logscale x
set xlabel 'share of the way from the middle to the rim'
set ylabel 'error of the distance, radii'
eval decades
eval lines
