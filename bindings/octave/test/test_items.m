function test_items()
% Maps are paired by key, and the advice for a matrix gives the right score.
  score = @n4m_metrics.adjusted_rand_index;
  map = @containers.Map;
  assert_refused('same keys', map({'a', 'b'}, [1 2]), map([97 98], [1 2]));
  assert_refused('only containers.Map', [1 2], [1 2], 'weights', map([1 2], [1 2]));
  assert_refused('one value', map([1 2], {1, [2 3]}, 'UniformValues', false), map([1 2], [1 2]));
  assert_refused('one class', map([1 2], {int8(1), 300}, 'UniformValues', false), map([1 2], [1 2]));
  assert(score(map(), map()), NaN);

  x = [101:106; 0 0 0 1 1 1]';
  y = [102 105 101 104 103 106; 1 1 0 0 2 2];
  assert(score(map(x(:, 1), x(:, 2)), map(y(1, :), y(2, :))), -4 / 11);

  regions = repmat([1; 2; 3; 1; 1; 2], 1, 6);
  palette = uint8([255 0 0; 0 255 0; 255 255 0]);
  x = reshape(palette(regions, :), 6, 6, 3);
  [~, ~, y] = unique(reshape(x, [], size(x, 3)), 'rows');
  assert(score(y, regions(:)), 1);
  [~, y] = max(reshape((1:3)' == regions(:)', 3, 6, 6), [], 1);
  assert(score(y(:), regions(:)), 1);
end
