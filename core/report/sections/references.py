"""The literature, by the id of the method that it describes or by its first author."""

REFERENCES = {
    "statisticalindex": "van Westen (1997). Statistical landslide hazard analysis. In ILWIS 2.1 for Windows "
    "application guide, 73–84. ITC, Enschede.",
    "frequencyratio": "Lee and Talib (2005). Probabilistic landslide susceptibility and factor effect analysis. "
    "Environmental Geology 47, 982–990.",
    "weightsofevidence": "Bonham-Carter (1994). Geographic Information Systems for Geoscientists. Pergamon.",
    "ann": "Hagan and Menhaj (1994). Training feedforward networks with the Marquardt algorithm. IEEE Transactions "
    "on Neural Networks 5, 989–993.",
    "psoann": "Kennedy and Eberhart (1995). Particle swarm optimization. Proceedings of the IEEE International "
    "Conference on Neural Networks, 1942–1948.",
    "abcann": "Karaboga (2005). An idea based on honey bee swarm for numerical optimization. Technical Report TR06, "
    "Erciyes University.",
    "nsga2fuzzy": "Deb, Pratap, Agarwal and Meyarivan (2002). A fast and elitist multiobjective genetic algorithm: "
    "NSGA-II. IEEE Transactions on Evolutionary Computation 6, 182–197.",
    "enorafuzzy": "Jiménez, Sánchez and Juárez (2014). Multi-objective evolutionary algorithms for fuzzy "
    "classification in survival prediction. Artificial Intelligence in Medicine 60, 197–219.",
    "adtree": "Freund and Mason (1999). The alternating decision tree learning algorithm. Proceedings of the 16th "
    "International Conference on Machine Learning, 124–133.",
    "baggingadtree": "Breiman (1996). Bagging predictors. Machine Learning 24, 123–140.",
    "daggingadtree": "Ting and Witten (1997). Stacking bagged and dagged models. Proceedings of the 14th "
    "International Conference on Machine Learning, 367–375.",
    "multiboostadtree": "Webb (2000). MultiBoosting: a technique for combining boosting and wagging. Machine "
    "Learning 40, 159–196.",
    "realadaboostadtree": "Friedman, Hastie and Tibshirani (2000). Additive logistic regression: a statistical view "
    "of boosting. Annals of Statistics 28, 337–407.",
    "logisticregression": "Cox (1958). The regression analysis of binary sequences. Journal of the Royal "
    "Statistical Society B 20, 215–242.",
    "additive": "Hastie and Tibshirani (1986). Generalized additive models. Statistical Science 1, 297–318.",
    "randomforest": "Breiman (2001). Random forests. Machine Learning 45, 5–32.",
    "extratrees": "Geurts, Ernst and Wehenkel (2006). Extremely randomized trees. Machine Learning 63, 3–42.",
    "gradientboosting": "Friedman (2001). Greedy function approximation: a gradient boosting machine. Annals of "
    "Statistics 29, 1189–1232.",
    "brenning": "Brenning (2012). Spatial cross-validation and bootstrap for the assessment of prediction rules in "
    "remote sensing: the R package sperrorest. IEEE International Geoscience and Remote Sensing Symposium, 5372–5375.",
    "delong": "DeLong, DeLong and Clarke-Pearson (1988). Comparing the areas under two or more correlated receiver "
    "operating characteristic curves: a nonparametric approach. Biometrics 44, 837–845.",
    "freeman": "Freeman (1991). Calculating catchment area with divergent flow based on a regular grid. Computers & "
    "Geosciences 17, 413–422.",
    "holm": "Holm (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of "
    "Statistics 6, 65–70.",
    "horn": "Horn (1981). Hill shading and the reflectance map. Proceedings of the IEEE 69, 14–47.",
    "zevenbergen": "Zevenbergen and Thorne (1987). Quantitative analysis of land surface topography. Earth Surface "
    "Processes and Landforms 12, 47–56.",
}
