eval terminal(580, 2)
eval log_axes
set xlabel 'distance / smallest dimension'
set xrange [0.4:*]
set xtics 100
set ylabel 'worst error / bound'
set yrange [1e-3:top > 10 ? 10**ceil(log10(top)) : 10]
eval bound
eval lines
