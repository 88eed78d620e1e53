% See bench.c.
for n = [1000, 5e6]
  i = (0:n - 1)';
  scattered = mod(i .* i, 1000003);
  calls = merge(n == 1000, 200, 10);
  for type = {'int32', 'double'}
    a = cast(mod(scattered, 20), type{1});
    b = cast(mod(merge(mod(i, 5) > 0, scattered, floor(scattered / 20)), 20), type{1});
    best = Inf;
    for round = 1:7
      start = tic();
      for k = 1:calls
        n4m_metrics.adjusted_rand_index(a, b);
      end
      best = min(best, toc(start) / calls);
    end
    fprintf('Octave, %s\t%d\t%g\n', type{1}, n, best);
  end
end
