function names = measure_names()
%MEASURE_NAMES The measures that n4m_metrics.compare knows, as a cell array of strings.

  names = n4m_metrics.internal.gateway();
end
