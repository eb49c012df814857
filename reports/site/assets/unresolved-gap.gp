eval terminal(580, 2)
eval log_axes
set xlabel 'gap, in scene units'
set xrange [7e-6:0.15]
unset logscale y
set ylabel 'share unresolved'
set yrange [-0.03:1.03]
eval lines
