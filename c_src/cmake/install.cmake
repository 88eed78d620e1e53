set_target_properties(n4m_metrics PROPERTIES VERSION 2.20.0 SOVERSION 2)
