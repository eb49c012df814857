eval terminal(580, 2)
eval log_axes
set xlabel 'azimuth that the edge spans, degrees'
set ylabel 'bulge, degrees'
eval decades
eval lines
