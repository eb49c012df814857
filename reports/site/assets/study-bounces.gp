eval terminal(580, 2)
eval log_axes
unset logscale x
set xlabel 'angle of incidence, degrees'
set ylabel 'error, degrees'
eval decades
eval lines
