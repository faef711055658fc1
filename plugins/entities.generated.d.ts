// Generated from schemas/ by `npm run generate`. Do not edit.
export {};

type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
type TreeNode = { name: string; value?: string; children?: TreeNode[] };

declare module 'qiping/plugin' {
  interface Entities {
    account: {
      id: number;
      loginCode: string;
      userName: string;
      kind: 'regulator' | 'station' | 'inspection' | 'insurer' | 'vehicleUser' | 'manager' | null;
      role: string;
      roleId?: number | null;
      roleName?: string | null;
      phone: string | null;
      notificationEmail: string | null;
      isValid: boolean;
      isDeleted: boolean;
      totpSecret: string | null;
      hasSecondFactor?: 'bound' | 'none' | null;
      institutionId: number | null;
      insurerId: number | null;
      regulatorId: number | null;
      stationId: number | null;
      departmentId: number | null;
      unitName?: string | null;
      divisionCode?: string | null;
      wechatId: string | null;
      hasWechat?: 'bound' | 'none' | null;
      version: number;
    };
    agreement: {
      id: number;
      validity?: 'upcoming' | 'valid' | 'expiring' | 'expired' | null;
      stationId: number;
      stationName?: string | null;
      regulatorId?: number | null;
      agreementNo: string;
      kind: 'custody' | 'supply';
      partyName: string;
      partyCode: string | null;
      phone: string | null;
      cylinderCount: number | null;
      signDate: string;
      expiry: string;
      documents: Array<string> | null;
      state: 'active' | 'ended';
      endReason: string | null;
      version: number;
    };
    amendment: {
      id: number;
      cylinderBarcode: string;
      cylinderId: number;
      category?: 1 | 2 | 3 | null;
      regulatorId?: number | null;
      state: 0 | 1 | 2 | 3 | 4;
      applyUser: string | null;
      applyLogin: string | null;
      applyTime: string | null;
      auditOpinion: string | null;
      auditUser: string | null;
      auditUnit: string | null;
      auditTime: string | null;
      stepReason: string | null;
      kind: 'update' | 'retag' | 'stop' | 'resume' | 'cancel' | 'leave' | 'scrap';
      stationId: number;
      stationName?: string | null;
      divisionCode?: string | null;
      decisionDays?: number | null;
      cylinderStatus?: 0 | 2 | 5 | 6 | 7 | 8 | 9 | 10 | null;
      reason: string;
      documents: Array<string> | null;
      changes: Array<TreeNode> | null;
      newBarcode: string | null;
      destroyMethod: 'flatten' | 'cut' | null;
      destroyDate: string | null;
      typeId: number | null;
      mediumId: number | null;
      vendorId: number | null;
      serialNumber: string | null;
      spec: string | null;
      nominalWorkingPressure: number | null;
      volume: number | null;
      selfWeight: number | null;
      makeDate: string | null;
      lastInspectionDate: string | null;
      nextInspectionDate: string | null;
      endOfUse: string | null;
      plateNum: string | null;
      departmentId: number | null;
      partyCode: string | null;
      version: number;
    };
    annualAudit: {
      id: number;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      state: 0 | 1 | 2 | 3 | 4;
      applyUser: string | null;
      applyLogin: string | null;
      applyTime: string | null;
      auditOpinion: string | null;
      auditUser: string | null;
      auditUnit: string | null;
      auditTime: string | null;
      stepReason: string | null;
      year: number;
      staffCount: number;
      certifiedCount: number;
      accidentCount: number;
      summary: string;
      documents: Array<string> | null;
      fillingCount: number;
      abnormalCount: number;
      checkCount: number;
      missedCount: number;
      version: number;
    };
    binding: {
      id: number;
      state: 0 | 1 | 2 | 3 | 4;
      applyUser: string | null;
      applyLogin: string | null;
      applyTime: string | null;
      auditOpinion: string | null;
      auditUser: string | null;
      auditUnit: string | null;
      auditTime: string | null;
      endReason: string | null;
      endUser: string | null;
      endTime: string | null;
      endSeenTime: string | null;
      stepReason: string | null;
      stationId: number;
      stationName?: string | null;
      regulatorId?: number | null;
      institutionId: number;
      institutionName?: string | null;
      institutionCode?: string | null;
      documents: Array<string> | null;
      institutionSeenTime: string | null;
      version: number;
    };
    blacklisting: {
      id: number;
      cylinderBarcode: string;
      cylinderId: number;
      category?: 1 | 2 | 3 | null;
      stationId?: number | null;
      stationName?: string | null;
      regulatorId?: number | null;
      vendorName?: string | null;
      serialNumber?: string | null;
      makeDate?: string | null;
      plateNum?: string | null;
      reasonType: 'defect' | 'altered' | 'forgedTag' | 'accident' | 'other';
      reason: string;
      operationName: string | null;
      operationTime: string;
      state: 'active' | 'ended';
      cancelReason: string | null;
      cancelUser: string | null;
      cancelTime: string | null;
      version: number;
    };
    boundary: {
      id: number;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      content: string;
      shapeCount: number;
      reviewNumber: string | null;
      mapZoom: number;
      centerLongitude: number | null;
      centerLatitude: number | null;
      bubbles: string | null;
      modifyUser: string | null;
      modifyTime: string | null;
      version: number;
    };
    certificate: {
      id: number;
      state: 0 | 1 | 2 | 3 | 4;
      applyUser: string | null;
      applyLogin: string | null;
      applyTime: string | null;
      auditOpinion: string | null;
      auditUser: string | null;
      auditUnit: string | null;
      auditTime: string | null;
      endReason: string | null;
      endUser: string | null;
      endTime: string | null;
      endSeenTime: string | null;
      stepReason: string | null;
      plateNum: string;
      departmentId: number;
      useCompanyName: string;
      stationId: number;
      stationName?: string | null;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      regulatorId?: number | null;
      regulatorName?: string | null;
      vin: string;
      partyCode: string;
      address: string;
      zipCode: string | null;
      securityAdmin: string;
      mobilePhone: string;
      tel: string | null;
      startDate: string | null;
      insideNo: string | null;
      deviceNo: string | null;
      constructionCompany: string;
      supervisionOrg: string;
      documents: Array<string> | null;
      certificateNo: string | null;
      registerId: string | null;
      issuingAuthority: string | null;
      certificateDate: string | null;
      cylinderCount?: number | null;
      version: number;
    };
    certifiedCylinder: {
      id: number;
      barcode?: string | null;
      cylinderId: number;
      condition?: 'valid' | 'overdueUninspected' | 'overdueUnscrapped' | 'scrapped' | null;
      certificateId: number;
      certificateNo?: string | null;
      plateNum?: string | null;
      state?: 0 | 1 | 2 | 3 | 4 | null;
      issuingAuthority?: string | null;
      certificateDate?: string | null;
      auditTime?: string | null;
      productName: string;
      medium: string;
      workPressure: number | null;
      cubage: number | null;
      manufactureName: string;
      productionDate: string;
      productNo: string;
      ownedNo: string | null;
      version: number;
    };
    checklist: {
      id: number;
      bureauCode: string | null;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      publishUnit: string | null;
      publishTime: string;
      name: string;
      purpose: 'supervision' | 'daily' | 'weekly' | 'monthly';
      stationType: 1 | 2 | 3 | null;
      lines: string;
      items: Array<TreeNode>;
      itemCount: number;
      state: 'enabled' | 'disabled';
      version: number;
    };
    columnConfig: {
      id: number;
      trail: string | null;
      divisionCode: string | null;
      divisionName: string | null;
      pageName: string | null;
      menuCode: string | null;
      columnCount: number | null;
      shownCount: number | null;
      origin: 'default' | 'above' | 'here' | null;
      columns: Json | null;
    };
    complaint: {
      id: number;
      stepReason: string | null;
      complaintNo: string;
      time: string;
      kind: 'damage' | 'overdue' | 'label' | 'quantity' | 'service' | 'other';
      content: string;
      phone: string | null;
      cylinderBarcode: string;
      cylinderId: number | null;
      stationId: number | null;
      stationName?: string | null;
      category?: 1 | 2 | 3 | null;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      regulatorId?: number | null;
      receiptHash: string | null;
      network: string | null;
      state: 'filed' | 'accepted' | 'assigned' | 'reported' | 'answered' | 'declined';
      acceptUser: string | null;
      acceptTime: string | null;
      handlerId: number | null;
      handlerName?: string | null;
      respondentId?: number | null;
      instruction: string | null;
      dueDay: string | null;
      isLate?: boolean | null;
      assignTime: string | null;
      report: string | null;
      photos: Array<string> | null;
      reportTime: string | null;
      answer: string | null;
      answerUser: string | null;
      answerUnit: string | null;
      answerTime: string | null;
      version: number;
    };
    coverage: {
      id: number;
      barcode?: string | null;
      insuredBarcode: string;
      cylinderId: number;
      holderId: number | null;
      spec: string | null;
      condition?: 'valid' | 'overdueUninspected' | 'overdueUnscrapped' | 'scrapped' | null;
      policyId: number;
      policyNo?: string | null;
      state?: 0 | 1 | 2 | 3 | 4 | null;
      insurerName?: string | null;
      startDate?: string | null;
      expiry?: string | null;
      auditTime?: string | null;
      endTime?: string | null;
      premium: number;
      version: number;
    };
    cylinder: {
      id: number;
      barcode: string;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      stationType?: 1 | 2 | 3 | null;
      belongType: 0 | 1 | 2;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      regulatorId?: number | null;
      regulatorName?: string | null;
      typeId: number;
      typeName?: string | null;
      category: 1 | 2 | 3;
      categoryName?: '液化气瓶' | '工业气瓶' | '车用气瓶' | null;
      mediumId: number;
      mediumName?: string | null;
      vendorId: number;
      vendorName?: string | null;
      serialNumber: string;
      vendorBarcode: string | null;
      selfCode: string | null;
      registerCode: string | null;
      spec: string | null;
      nominalWorkingPressure: number | null;
      volume: number | null;
      selfWeight: number | null;
      wallThickness: number | null;
      fillLimit: number | null;
      isInstalledPressureRetainingValue: 2 | 1 | 0;
      makeDate: string;
      lastInspectionDate: string | null;
      nextInspectionDate: string;
      givenNextDate: string | null;
      endOfUse: string | null;
      scrapDate: string;
      isAssessed: boolean;
      inspectionStationId: number | null;
      inspectionStationName?: string | null;
      cylinderStatus: 0 | 2 | 5 | 6 | 7 | 8 | 9 | 10;
      statusReason: string | null;
      statusUser: string | null;
      statusTime: string | null;
      isSelfStopped: boolean | null;
      isDestroyed: boolean | null;
      blackList: boolean;
      condition?: 'valid' | 'overdueUninspected' | 'overdueUnscrapped' | 'scrapped' | null;
      displayStatus?:
        | 'normal'
        | 'overdueUninspected'
        | 'overdueUnscrapped'
        | 'scrapped'
        | 'cancelled'
        | 'transferredOut'
        | 'stopped'
        | 'deleted'
        | 'returned'
        | 'lost'
        | null;
      isExpiry?: 1 | 0 | null;
      isValid?: 1 | 0 | null;
      cylinderRemark: string | null;
      departmentId: number | null;
      departmentName?: string | null;
      partyCode: string | null;
      plateNum: string | null;
      vehicleColor: 'blue' | 'yellow' | 'green' | 'white' | 'black' | null;
      vcType: number | null;
      vcTypeName?: string | null;
      installEntityName: string | null;
      installDate: string | null;
      issuedNo: string | null;
      isIssued?: 1 | 0 | null;
      approvalStatus: 0 | 1 | 2 | 3 | 4;
      proofMaterial: string | null;
      appearanceInspection: string | null;
      auditRegulatorName: string | null;
      auditPersonName: string | null;
      auditTime: string | null;
      auditNotice: string | null;
      approvedTime: string | null;
      decisionTime?: string | null;
      decisionDays?: number | null;
      registerTime?: string | null;
      applyLogin: string | null;
      autoAudit: 'approved' | 'held' | null;
      holds: Array<'manual' | 'reviewed' | 'overdue' | 'unknownVendor' | 'noLimit' | 'noDocuments'> | null;
      documents: Array<string> | null;
      recordMan: string | null;
      recordEntityName: string | null;
      recordTime: string;
      lastModifyEntityName: string | null;
      lastModifyTime: string;
      inspectionCount?: number | null;
      lastFillingTime?: string | null;
      dormantDays?: number | null;
      fillingStationId?: Array<number> | null;
      fillingCount?: number | null;
      isBeingInsured?: boolean | null;
      lastHandOverId?: number | null;
      lastLoanId?: number | null;
      lastScaleDelivery?: string | null;
      isOnLoan?: boolean | null;
      holderKind?: 'station' | 'point' | 'courier' | 'customer' | null;
      isHandedOverLast?: boolean | null;
      holderName?: string | null;
      version: number;
    };
    cylinderChange: {
      id: number;
      barcode?: string | null;
      cylinderId: number;
      category?: 1 | 2 | 3 | null;
      stationId?: number | null;
      stationName?: string | null;
      regulatorId?: number | null;
      cylinderStatus?: 0 | 2 | 5 | 6 | 7 | 8 | 9 | 10 | null;
      fieldTitle: string;
      before: string | null;
      after: string | null;
      deed: string | null;
      operation: 'stop' | 'lose' | 'restore' | null;
      reason: string | null;
      userName: string | null;
      unitName: string | null;
      time: string;
      version: number;
    };
    cylinderDepositEntry: {
      id: number;
      customerId: number;
      customerNumber?: string | null;
      customerName?: string | null;
      phone?: string | null;
      community?: string | null;
      address?: string | null;
      stationId?: number | null;
      stationName?: string | null;
      regulatorId?: number | null;
      loanId: number;
      barcode?: string | null;
      kind: 'taken' | 'refunded' | 'forfeited' | 'correction';
      isSettlement: boolean;
      amount: number;
      reason: string | null;
      userName: string | null;
      time: string;
      version: number;
    };
    cylinderHandOver: {
      id: number;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      cylinderId: number;
      barcode?: string | null;
      spec?: string | null;
      nextInspectionDate?: string | null;
      direction: 'out' | 'back' | 'correction';
      holderKind: 'station' | 'point' | 'courier' | 'customer';
      pointId: number | null;
      pointName?: string | null;
      courierId: number | null;
      courierName?: string | null;
      remark: string | null;
      userName: string | null;
      time: string;
      customerId: number | null;
      customerNumber?: string | null;
      customerName?: string | null;
      community?: string | null;
      orderId: number | null;
      orderNumber?: string | null;
      holderName?: string | null;
      version: number;
    };
    cylinderLoan: {
      id: number;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      cylinderId: number;
      barcode?: string | null;
      spec?: string | null;
      nextInspectionDate?: string | null;
      customerId: number;
      customerNumber?: string | null;
      customerName?: string | null;
      phone?: string | null;
      community?: string | null;
      address?: string | null;
      orderId: number;
      orderNumber?: string | null;
      condition?: 'valid' | 'overdueUninspected' | 'overdueUnscrapped' | 'scrapped' | null;
      cylinderStatus?: 0 | 2 | 5 | 6 | 7 | 8 | 9 | 10 | null;
      blackList?: boolean | null;
      lentAt: string;
      returnedAt: string | null;
      heldDays?: number | null;
      state: 'open' | 'returned' | 'lost';
      reason: string | null;
      deposit: number;
      heldDeposit?: number | null;
      releasedAmount?: number | null;
      restoredAmount?: number | null;
      version: number;
    };
    cylinderType: {
      id: number;
      name: string;
      category: 1 | 2 | 3;
      typeCode: string | null;
      otherNames: string | null;
      version: number;
    };
    dataIssue: {
      id: number;
      stationId: number | null;
      stationName?: string | null;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      regulatorId?: number | null;
      problem: string;
      entity: string;
      recordId: number;
      recordLabel: string;
      detail: string | null;
      time: string;
      state: 'open' | 'reviewed';
      opinion: string | null;
      decideUser: string | null;
      decideTime: string | null;
      version: number;
    };
    deliveryCourier: {
      id: number;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      accountId: number;
      name?: string | null;
      certificateNo: string;
      certificateExpiry: string;
      certificateState?: 'valid' | 'expiring' | 'expired' | 'unknown' | null;
      isValid: boolean;
      mayDeliver?: boolean | null;
      version: number;
    };
    deliveryCustomer: {
      id: number;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      number: string | null;
      kind: 'household' | 'business';
      name: string;
      partyCode: string;
      contactName: string | null;
      phone: string;
      community: string;
      address: string;
      isValid: boolean;
      recordTime: string;
      heldCount?: number | null;
      depositBalance?: number | null;
      isStopped?: boolean | null;
      version: number;
    };
    deliveryEmpty: {
      id: number;
      cylinderId: number;
      barcode?: string | null;
      spec?: string | null;
      nextInspectionDate?: string | null;
      settledRefund: number | null;
      refund?: number | null;
      orderId: number;
      borrowerId: number | null;
      version: number;
    };
    deliveryLine: {
      id: number;
      cylinderId: number;
      barcode?: string | null;
      spec?: string | null;
      nextInspectionDate?: string | null;
      orderId: number;
      price: number;
      deposit: number;
      amount?: number | null;
      version: number;
    };
    deliveryOrder: {
      id: number;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      customerId: number;
      customerNumber?: string | null;
      customerName?: string | null;
      phone?: string | null;
      community?: string | null;
      address?: string | null;
      number: string | null;
      courierId: number | null;
      courierName?: string | null;
      orderedOn: string;
      dueOn: string;
      remark: string | null;
      lines?: Array<Partial<Entities['deliveryLine']>>;
      empties?: Array<Partial<Entities['deliveryEmpty']>>;
      cylinderCount?: number | null;
      gasTotal?: number | null;
      depositTotal?: number | null;
      refundTotal?: number | null;
      total?: number | null;
      state: 'waiting' | 'dispatched' | 'delivered' | 'cancelled';
      dispatchedAt: string | null;
      deliveredAt: string | null;
      signature: string | null;
      reason: string | null;
      version: number;
    };
    deliveryPoint: {
      id: number;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      name: string;
      address: string;
      isValid: boolean;
      version: number;
    };
    department: {
      id: number;
      name: string;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      stationId: number | null;
      stationName?: string | null;
      needsReview: boolean;
      plateNum?: Array<string> | null;
      cylinderCount?: number | null;
      regulatorId?: number | null;
      regulatorName?: string | null;
      partyCode: string | null;
      address: string | null;
      securityAdmin: string | null;
      mobilePhone: string | null;
      applicationCount?: number | null;
      version: number;
    };
    deposit: {
      id: number;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      stepReason: string | null;
      receiptNo: string;
      customerName: string;
      phone: string | null;
      cylinderCount: number;
      receivedDate: string;
      amount: number;
      refunded: number;
      balance: number;
      standing?: 'held' | 'partlyRefunded' | 'refunded' | null;
      refundAmount: number | null;
      refundReason: string | null;
      refundNo: number | null;
      state: 'pending' | 'matched' | 'disputed' | 'voided';
      bankBalance: number | null;
      bankReference: string | null;
      note: string | null;
      reconcileTime: string | null;
      version: number;
    };
    depositRefund: {
      id: number;
      depositId: number;
      amount: number;
      balance: number;
      reversedNo: number | null;
      reason: string | null;
      userName: string | null;
      time: string;
      version: number;
    };
    device: {
      id: number;
      deviceNumber: string;
      stationId: number;
      stationName?: string | null;
      category?: 1 | 2 | 3 | null;
      regulatorId?: number | null;
      kind: 'scale' | 'dispenser' | 'manifold' | 'leakDetector' | 'gauge' | 'other';
      deviceguid: string | null;
      model: string | null;
      place: string | null;
      uploadTime: string | null;
      recordTime: string;
      reading: number | null;
      readingUnit: string | null;
      isAlarm: boolean;
      alarm?: 'raised' | 'quiet' | null;
      presence?: 'online' | 'offline' | 'never' | null;
      lockState?: 'open' | 'locked' | 'withStation' | null;
      version: number;
    };
    division: {
      id: number;
      divisionName: string;
      divisionCode: string;
      level: 1 | 2 | 3;
      parentId: number | null;
      version: number;
    };
    exemption: {
      id: number;
      cylinderBarcode: string;
      cylinderId: number;
      category?: 1 | 2 | 3 | null;
      regulatorId?: number | null;
      state: 0 | 1 | 2 | 3 | 4;
      applyUser: string | null;
      applyLogin: string | null;
      applyTime: string | null;
      auditOpinion: string | null;
      auditUser: string | null;
      auditUnit: string | null;
      auditTime: string | null;
      endReason: string | null;
      endUser: string | null;
      endTime: string | null;
      validity?: 'upcoming' | 'valid' | 'expiring' | 'expired' | null;
      endSeenTime: string | null;
      stepReason: string | null;
      expiry: string;
      reason: string;
      documents: Array<string> | null;
      stationId?: number | null;
      stationName?: string | null;
      verdict:
        | 'expired'
        | 'scrapped'
        | 'notInUse'
        | 'blacklisted'
        | 'thirdParty'
        | 'specDiffer'
        | 'noLimit'
        | 'noBeforeCheck'
        | 'failedCheck'
        | 'tooFrequent'
        | 'noCertificate'
        | 'licenceExpired'
        | 'unlicensedMedium';
      version: number;
    };
    feature: {
      id: number;
      title: string | null;
      groupTitle: string | null;
      sectionTitle: string | null;
      module: string | null;
      moduleTitle: string | null;
      description: string | null;
      page: string | null;
      menuCode: string | null;
      enabled: boolean | null;
      versusEnabled: boolean | null;
      differs?: 'different' | 'same' | null;
      isDifferent: boolean | null;
      isPresent: boolean | null;
      isEssential: boolean | null;
      divisionCode: string | null;
      divisionName: string | null;
      hasExceptions: boolean | null;
      versusCode: string | null;
      versusName: string | null;
      isClosedAbove: boolean | null;
    };
    feedback: {
      id: number;
      stepReason: string | null;
      content: string;
      keyword?: string | null;
      phone: string | null;
      divisionCode: string;
      login: string | null;
      userName: string | null;
      unitName: string | null;
      time: string;
      state: 'open' | 'answered' | 'deleted';
      answer: string | null;
      answerUser: string | null;
      answerTime: string | null;
      version: number;
    };
    file: {
      id: number;
      name: string;
      content: string;
      imageType: 'archive' | 'other' | null;
      cylinderBarcode: string | null;
      cylinderId: number | null;
      uploadTime: string;
      uploadUser: string | null;
      stationId?: number | null;
      stationName?: string | null;
      regulatorId?: number | null;
      barcode?: string | null;
      state: 'internal' | 'published' | 'withdrawn';
      publishUser: string | null;
      publishTime: string | null;
      withdrawReason: string | null;
      withdrawUser: string | null;
      withdrawTime: string | null;
      version: number;
    };
    filling: {
      id: number;
      cylinderBarcode: string;
      fillingGuid: string;
      cylinderId: number | null;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      regulatorId?: number | null;
      category: 1 | 2 | 3;
      byPressure: boolean;
      ownerId: number | null;
      ownerName?: string | null;
      ownerDivisionCode: string | null;
      ownerDivisionId?: number | null;
      ownerDivisionName?: string | null;
      ownerArea?: string | null;
      ownerRegulatorId?: number | null;
      archiveSpec?: string | null;
      archiveMedium?: string | null;
      archivePlate?: string | null;
      serialNumber?: string | null;
      issuedNo?: string | null;
      balance: string | null;
      groupCode: string | null;
      cylinderSpec: string | null;
      mediumName: string | null;
      selfWeight: number | null;
      beginWeight: number | null;
      endWeight: number | null;
      fillingWeight: number | null;
      presetWeight: number | null;
      fillingPressure: number | null;
      temperature: number | null;
      plateNumber: string | null;
      beginTime: string;
      endTime: string | null;
      fillingSeconds: number | null;
      operatorName: string | null;
      operationTime: string | null;
      insertTime: string;
      uploadMinutes?: number | null;
      source: 'device' | 'desk' | 'typed';
      verdicts: Array<
        | 'noArchive'
        | 'scrapped'
        | 'expired'
        | 'notInUse'
        | 'blacklisted'
        | 'thirdParty'
        | 'specDiffer'
        | 'overWeight'
        | 'noLimit'
        | 'overPressure'
        | 'lessFilling'
        | 'noBeforeCheck'
        | 'failedCheck'
        | 'tooFrequent'
        | 'noCertificate'
        | 'licenceExpired'
        | 'unlicensedMedium'
        | 'badReading'
        | 'locked'
      >;
      clearedVerdicts: Array<
        | 'noArchive'
        | 'scrapped'
        | 'expired'
        | 'notInUse'
        | 'blacklisted'
        | 'thirdParty'
        | 'specDiffer'
        | 'overWeight'
        | 'noLimit'
        | 'overPressure'
        | 'lessFilling'
        | 'noBeforeCheck'
        | 'failedCheck'
        | 'tooFrequent'
        | 'noCertificate'
        | 'licenceExpired'
        | 'unlicensedMedium'
        | 'badReading'
        | 'locked'
      > | null;
      exemptVerdicts: Array<
        | 'noArchive'
        | 'scrapped'
        | 'expired'
        | 'notInUse'
        | 'blacklisted'
        | 'thirdParty'
        | 'specDiffer'
        | 'overWeight'
        | 'noLimit'
        | 'overPressure'
        | 'lessFilling'
        | 'noBeforeCheck'
        | 'failedCheck'
        | 'tooFrequent'
        | 'noCertificate'
        | 'licenceExpired'
        | 'unlicensedMedium'
        | 'badReading'
        | 'locked'
      > | null;
      cylinderState: 'valid' | 'overdueUninspected' | 'overdueUnscrapped' | 'scrapped' | null;
      netWeight: number | null;
      fillLimit: number | null;
      excessWeight: number | null;
      shortfall: number | null;
      workingPressure: number | null;
      excessPressure: number | null;
      dayCount: number | null;
      dailyLimit: number | null;
      isTopUp: boolean;
      previousTime: string | null;
      previousWeight: number | null;
      previousEndWeight: number | null;
      state: 'recorded' | 'explained' | 'accepted' | 'rejected' | 'voided';
      explanation: string | null;
      explainUser: string | null;
      explainTime: string | null;
      auditOpinion: string | null;
      auditUser: string | null;
      auditTime: string | null;
      voidReason: string | null;
      voidUser: string | null;
      voidTime: string | null;
      isVoidedByStation: boolean | null;
      restoreReason: string | null;
      deliveryTime: string | null;
      deliveryOperator: string | null;
      deliveryUser: string | null;
      deliveryAddress: string | null;
      version: number;
    };
    fillingCheck: {
      id: number;
      state: 'recorded' | 'voided';
      voidReason: string | null;
      voidUser: string | null;
      voidTime: string | null;
      restoreReason: string | null;
      cylinderBarcode: string;
      guid: string;
      cylinderId: number | null;
      spec?: string | null;
      selfCode?: string | null;
      plateNum?: string | null;
      stationId: number;
      stationName?: string | null;
      divisionCode: string;
      ownerDivisionCode: string | null;
      regulatorId?: number | null;
      category: 1 | 2 | 3;
      stage: 'before' | 'after';
      time: string;
      passed: boolean;
      appearance: boolean | null;
      marking: boolean | null;
      valve: boolean | null;
      tightness: boolean | null;
      endWeight: number | null;
      press: number | null;
      disposeMethod: 'repair' | 'inspect' | 'drain' | 'isolate' | 'scrap' | null;
      operatorName: string | null;
      source: 'device' | 'desk' | 'typed';
      insertTime: string;
      version: number;
    };
    fillingLimit: {
      id: number;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      stationId: number | null;
      stationName?: string | null;
      category: 1 | 2 | 3 | null;
      timesADay: number;
      subject: string;
      userName: string | null;
      time: string;
      version: number;
    };
    fillingOperator: {
      id: number;
      name: string;
      stationId: number;
      stationName?: string | null;
      category?: 1 | 2 | 3 | null;
      regulatorId?: number | null;
      phone: string | null;
      certificateNo: string | null;
      certificateExpiry: string | null;
      certificateState?: 'valid' | 'expiring' | 'expired' | 'unknown' | null;
      signature: string | null;
      isValid: boolean;
      version: number;
    };
    fillingStep: {
      id: number;
      step: 'explain' | 'accept' | 'reject' | 'audit' | 'reopen' | 'void' | 'restore';
      fillingId: number;
      text: string | null;
      userName: string | null;
      time: string;
      version: number;
    };
    handOverSlip: {
      id: number;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      direction: 'out' | 'back' | 'correction';
      holderKind: 'station' | 'point' | 'courier' | 'customer';
      pointId: number | null;
      pointName?: string | null;
      courierId: number | null;
      courierName?: string | null;
      remark: string | null;
      userName: string | null;
      time: string;
      number: string | null;
      lines?: Array<Partial<Entities['handOverSlipLine']>>;
      cylinderCount?: number | null;
      version: number;
    };
    handOverSlipLine: {
      id: number;
      cylinderId: number;
      barcode?: string | null;
      spec?: string | null;
      nextInspectionDate?: string | null;
      settledRefund: number | null;
      refund?: number | null;
      slipId: number;
      version: number;
    };
    host: {
      id: number;
      domain: string;
      divisionCode: string | null;
      divisionId?: number | null;
      divisionName?: string | null;
      title: string | null;
      applicationName: string | null;
      temstyle: string | null;
      enterpriseUrl: string | null;
      amapKey: string | null;
      amapSecurityJsCode: string | null;
      wechatAppId: string | null;
      wechatSecret: string | null;
      footerLinks: string | null;
      recordNumbers: string | null;
      isValid: boolean;
      version: number;
    };
    householdCheck: {
      id: number;
      customerId: number;
      customerNumber?: string | null;
      customerName?: string | null;
      phone?: string | null;
      community?: string | null;
      address?: string | null;
      stationId?: number | null;
      stationName?: string | null;
      regulatorId?: number | null;
      orderId: number | null;
      orderNumber?: string | null;
      hose: 'passed' | 'failed';
      pressureRegulator: 'passed' | 'failed';
      appliance: 'passed' | 'failed';
      ventilation: 'passed' | 'failed';
      alarm: 'passed' | 'failed';
      hazards?: Array<Partial<Entities['householdHazard']>>;
      hazardCount?: number | null;
      openHazardCount?: number | null;
      userName: string | null;
      time: string;
      version: number;
    };
    householdHazard: {
      id: number;
      checkId: number;
      stationId?: number | null;
      stationName?: string | null;
      regulatorId?: number | null;
      customerNumber?: string | null;
      customerName?: string | null;
      phone?: string | null;
      community?: string | null;
      address?: string | null;
      item: 'hose' | 'pressureRegulator' | 'appliance' | 'ventilation' | 'alarm' | 'other';
      severity: 'ordinary' | 'grave';
      description: string;
      photo: string;
      deadline: string;
      foundAt: string;
      state: 'open' | 'fixed' | 'rejected' | 'voided';
      isOverdue?: boolean | null;
      remedy: string | null;
      remedyPhoto: string | null;
      fixedBy: string | null;
      fixedAt: string | null;
      reason: string | null;
      version: number;
    };
    importBatch: {
      id: number;
      fileName: string;
      subject: string;
      divisionCode: string | null;
      stationId: number | null;
      institutionId: number | null;
      ownerName?: string | null;
      accepted: number;
      unchanged: number;
      rejected: number;
      refusedRows: string | null;
      userName: string | null;
      unitName: string | null;
      time: string;
      version: number;
    };
    inspection: {
      id: number;
      cylinderBarcode: string;
      cylinderId: number;
      category?: 1 | 2 | 3 | null;
      regulatorId?: number | null;
      reportCode: string;
      reportId: number | null;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      inspectedCategory: 1 | 2 | 3;
      ownerId?: number | null;
      ownerName?: string | null;
      areaName?: string | null;
      departmentId?: number | null;
      departmentName?: string | null;
      plateNum?: string | null;
      typeName?: string | null;
      mediumName?: string | null;
      vendorName?: string | null;
      serialNumber?: string | null;
      makeDate?: string | null;
      institutionId: number;
      stationName?: string | null;
      sendUnitId: number | null;
      inspectionSendUnit?: string | null;
      inspectionType: 'periodic' | 'assessment';
      inspectionDay: string;
      lastInspectionDate: string;
      nextInspectionDate: string | null;
      givenNextDate: string | null;
      operationTime: string;
      delayDays: number | null;
      result: 1 | -1;
      inspectItemsJson: Array<TreeNode> | null;
      photos: Array<string> | null;
      appearance: string | null;
      valve: string | null;
      valveSeat: string | null;
      weldSeam: string | null;
      baseSpacing: number | null;
      waterTestPressure: number | null;
      realVolume: number | null;
      residualDefomationRate: number | null;
      tightnessTestPressure: number | null;
      realMinThickness: number | null;
      realWeight: number | null;
      scrapSentencedReason: string | null;
      processingMethod: string | null;
      windingLayer: string | null;
      metal: string | null;
      thread: string | null;
      nondestructive: string | null;
      hydrostatic: string | null;
      bottleValve: string | null;
      airTightness: string | null;
      valveTypeId: number | null;
      valveTypeName?: string | null;
      state: 'draft' | 'submitted' | 'audited' | 'returned' | 'effective' | 'voided';
      opinion: string | null;
      reason: string | null;
      recordLogin: string | null;
      inspectorName: string | null;
      inspectorLogin: string | null;
      inspectorTime: string | null;
      inspectorSignature: string | null;
      auditorName: string | null;
      auditorLogin: string | null;
      auditorTime: string | null;
      auditorSignature: string | null;
      approverName: string | null;
      approverTime: string | null;
      approverSignature: string | null;
      signedDepartmentName: string | null;
      signedPlateNum: string | null;
      signedTypeName: string | null;
      signedMediumName: string | null;
      signedVendorName: string | null;
      signedSerialNumber: string | null;
      signedMakeDate: string | null;
      signedInstitutionName: string | null;
      signedSendUnit: string | null;
      signedValveTypeName: string | null;
      reportedDepartmentName?: string | null;
      reportedVendorName?: string | null;
      reportedMakeDate?: string | null;
      reportedInstitutionName?: string | null;
      priorInspectionDate: string | null;
      priorNextDate: string | null;
      priorStatus: 0 | 2 | 5 | 6 | 7 | 8 | 9 | 10 | null;
      version: number;
    };
    inspectionReport: {
      id: number;
      reportCode: string;
      institutionId: number;
      institutionName?: string | null;
      sendUnitId: number | null;
      sendUnitName?: string | null;
      reportDate: string;
      content: string;
      cylinderCount?: number | null;
      userName: string | null;
      time: string;
      version: number;
    };
    inspector: {
      id: number;
      name: string;
      institutionId: number;
      institutionName?: string | null;
      qualification: 'inspector' | 'engineer' | 'nondestructive';
      certificateNo: string;
      certificateExpiry: string;
      certificateState?: 'valid' | 'expiring' | 'expired' | 'unknown' | null;
      phone: string | null;
      isValid: boolean;
      version: number;
    };
    institution: {
      id: number;
      name: string;
      stationCode: string;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      regulatorId?: number | null;
      principal: string | null;
      approvalNo: string | null;
      approvalScope: string | null;
      approvalExpiry: string | null;
      approvalState?: 'valid' | 'expiring' | 'expired' | 'unknown' | null;
      isValid: boolean;
      hasSignatures: boolean | null;
      version: number;
    };
    insuranceProduct: {
      id: number;
      name: string;
      insurerId: number;
      insurerName?: string | null;
      coverAmount: number;
      terms: string | null;
      isValid: boolean;
      version: number;
    };
    insuranceRate: {
      id: number;
      productId: number;
      productName?: string | null;
      insurerId?: number | null;
      insurerName?: string | null;
      coverAmount?: number | null;
      spec: string | null;
      specKey: string;
      months: number;
      premium: number;
      version: number;
    };
    insurer: {
      id: number;
      name: string;
      version: number;
    };
    job: {
      id: number;
      kind: 'export' | 'import' | 'scheduled';
      title: string;
      subject: string;
      fileName: string | null;
      login: string | null;
      state: 'waiting' | 'running' | 'done' | 'failed' | 'cancelled';
      step: string | null;
      done: number | null;
      total: number | null;
      percent: number | null;
      outcome: string | null;
      time: string;
      endTime: string | null;
      expireTime: string | null;
      request: Json | null;
      reply: Json | null;
      upload: string | null;
      result: string | null;
      ticket: string | null;
      beatTime: string | null;
      losses: number | null;
      version: number;
    };
    lawsFile: {
      id: number;
      bureauCode: string | null;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      publishUnit: string | null;
      publishTime: string;
      name: string;
      documentNo: string | null;
      level: 'law' | 'regulation' | 'code' | 'standard' | 'notice';
      issuer: string;
      effectiveDate: string;
      documents: Array<string>;
      state: 'upcoming' | 'inForce' | 'repealed';
      standing?: 'upcoming' | 'inForce' | 'repealed' | null;
      repealReason: string | null;
      version: number;
    };
    lock: {
      id: number;
      stationName?: string | null;
      stationId: number;
      category?: 1 | 2 | 3 | null;
      regulatorId?: number | null;
      deviceId: number | null;
      deviceNumber?: string | null;
      extent?: 'station' | 'device' | null;
      state: 'open' | 'locked' | 'withStation';
      standing?: 'open' | 'locked' | 'withStation' | null;
      reason: string | null;
      verdicts: Array<
        | 'noArchive'
        | 'scrapped'
        | 'expired'
        | 'notInUse'
        | 'blacklisted'
        | 'thirdParty'
        | 'specDiffer'
        | 'overWeight'
        | 'noLimit'
        | 'overPressure'
        | 'lessFilling'
        | 'noBeforeCheck'
        | 'failedCheck'
        | 'tooFrequent'
        | 'noCertificate'
        | 'licenceExpired'
        | 'unlicensedMedium'
        | 'badReading'
        | 'locked'
      > | null;
      userName: string | null;
      time: string | null;
      version: number;
    };
    lockEvent: {
      id: number;
      time: string;
      event: 'refused' | 'locked' | 'ignored' | 'open';
      stationId: number;
      stationName?: string | null;
      regulatorId?: number | null;
      deviceNumber: string | null;
      cylinderBarcode: string | null;
      verdicts: Array<
        | 'noArchive'
        | 'scrapped'
        | 'expired'
        | 'notInUse'
        | 'blacklisted'
        | 'thirdParty'
        | 'specDiffer'
        | 'overWeight'
        | 'noLimit'
        | 'overPressure'
        | 'lessFilling'
        | 'noBeforeCheck'
        | 'failedCheck'
        | 'tooFrequent'
        | 'noCertificate'
        | 'licenceExpired'
        | 'unlicensedMedium'
        | 'badReading'
        | 'locked'
      > | null;
      reason: string | null;
      userName: string | null;
      version: number;
    };
    lockRule: {
      id: number;
      verdict:
        | 'noArchive'
        | 'scrapped'
        | 'expired'
        | 'notInUse'
        | 'blacklisted'
        | 'thirdParty'
        | 'specDiffer'
        | 'overWeight'
        | 'noLimit'
        | 'overPressure'
        | 'lessFilling'
        | 'noBeforeCheck'
        | 'failedCheck'
        | 'tooFrequent'
        | 'noCertificate'
        | 'licenceExpired'
        | 'unlicensedMedium'
        | 'badReading'
        | 'locked';
      response: 'warn' | 'refuse' | 'lock';
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      stationId: number | null;
      stationName?: string | null;
      subject: string;
      userName: string | null;
      time: string;
      version: number;
    };
    lockout: {
      id: number;
      subject: string;
      subjectType: 'account' | 'address';
      failures: number;
      firstTime: string;
      lastTime: string;
      lockedUntil: string | null;
      state?: 'locked' | 'counting' | 'lapsed' | null;
      divisionCode: string | null;
      version: number;
    };
    log: {
      id: number;
      time: string;
      login: string;
      userName: string;
      operator: string | null;
      address: string;
      category: 'write' | 'export' | 'reveal' | 'signIn';
      place: string | null;
      deed: string;
      label: string | null;
      changes: Array<TreeNode> | null;
      outcome?: 'done' | 'failed' | 'held' | 'entered' | null;
      action: string;
      entity: string | null;
      rowId: number | null;
      before: Json | null;
      after: Json | null;
      divisionCode: string | null;
      version: number;
    };
    medium: {
      id: number;
      mediumName: string;
      otherNames: string | null;
      byPressure: boolean;
      category?: Array<1 | 2 | 3> | null;
      version: number;
    };
    menu: {
      id: number;
      title: string | null;
      divisionCode: string | null;
      divisionName: string | null;
      node: string | null;
      menuCode: string | null;
      menuName: string | null;
      level: 1 | 2 | 3 | null;
      parent: string | null;
      parentId: number | null;
      position: number | null;
      isValid: boolean | null;
      isEssential: boolean | null;
      isEmpty: boolean | null;
      isRemovable: boolean | null;
    };
    menuBranch: {
      id: number;
      trail: string | null;
      node: string | null;
      menuName: string | null;
      menuCode: string | null;
      parentId: number | null;
      childLevel: number | null;
      divisionCode: string | null;
    };
    module: {
      id: number;
      title: string | null;
      module: string | null;
      enabled: boolean | null;
      position: number | null;
      divisionCode: string | null;
    };
    monitor: {
      id: number;
      name: string;
      stationId: number;
      stationName?: string | null;
      divisionCode?: string | null;
      divisionName?: string | null;
      regulatorId?: number | null;
      category?: 1 | 2 | 3 | null;
      streamUrl: string | null;
      streamState?: 'registered' | 'missing' | null;
      isValid: boolean;
      writeTime: string;
      version: number;
    };
    outboxMessage: {
      id: number;
      title: string;
      rowId: number;
      channel: 'mail' | 'webhook';
      recipient: string;
      state: 'waiting' | 'sent' | 'failed';
      attempts: number | null;
      cause: string | null;
      time: string;
      nextTime: string | null;
      endTime: string | null;
      messageId: string;
      payload: Json | null;
      version: number;
    };
    pageVersion: {
      id: number;
      time: string;
      divisionCode: string | null;
      divisionId?: number | null;
      divisionName?: string | null;
      page: string;
      title: string;
      number: number;
      deed: string;
      note: string | null;
      login: string;
      userName: string;
      patch: Json | null;
      version: number;
    };
    parameter: {
      id: number;
      title: string | null;
      divisionCode: string | null;
      divisionName: string | null;
      name: string | null;
      value: string | null;
      shownValue: string | null;
      range: string | null;
      help: string | null;
      topic: string | null;
      origin: 'default' | 'above' | 'here' | null;
      position: number | null;
    };
    partner: {
      id: number;
      title: string | null;
      divisionCode: string | null;
      divisionName: string | null;
      bindSystemCode: string | null;
      entry:
        | 'FreeLogin'
        | 'SLogin'
        | 'ProviceLogin'
        | 'Authlogin'
        | 'CZIdentityAuthenticationLogin'
        | 'ApiserviceRegularLogin'
        | 'ChangZhouLogin'
        | 'LoginDalian'
        | 'LoginHuangshan'
        | 'LoginSuZhou'
        | 'Luzhousso'
        | null;
      login: string | null;
      bindSystemUrl: string | null;
      isQuickLink: boolean | null;
      isValid: boolean | null;
      hasKey: boolean | null;
      keyTime: string | null;
      origin: 'default' | 'above' | 'here' | null;
      position: number | null;
    };
    policy: {
      id: number;
      state: 0 | 1 | 2 | 3 | 4;
      applyUser: string | null;
      applyLogin: string | null;
      applyTime: string | null;
      auditOpinion: string | null;
      auditUser: string | null;
      auditUnit: string | null;
      auditTime: string | null;
      endReason: string | null;
      endUser: string | null;
      endTime: string | null;
      validity?: 'upcoming' | 'valid' | 'expiring' | 'expired' | null;
      endSeenTime: string | null;
      stepReason: string | null;
      applicationNo: string;
      policyNo: string | null;
      stationId: number;
      stationName?: string | null;
      regulatorId?: number | null;
      productId: number;
      productName?: string | null;
      insurerName?: string | null;
      startDate: string;
      months: number;
      expiry: string;
      barcodes: string;
      coverAmount: number;
      terms: string | null;
      premium: number;
      content: string | null;
      issuedStationName: string | null;
      issuedProductName: string | null;
      issuedInsurerName: string | null;
      coveredBarcode?: Array<string> | null;
      cylinderCount?: number | null;
      version: number;
    };
    problem: {
      id: number;
      stationId: number;
      stationName?: string | null;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      regulatorId?: number | null;
      bureauCode: string | null;
      stepReason: string | null;
      title: string;
      description: string | null;
      source: 'check' | 'audit' | 'complaint' | 'warning' | 'other';
      sourceNo: string | null;
      severity: 'general' | 'serious';
      photos: Array<string> | null;
      deadline: string;
      state: 'rectifying' | 'reported' | 'closed' | 'cancelled';
      timeliness?: 'inTime' | 'overdue' | 'late' | null;
      foundUser: string | null;
      time: string;
      extendReason: string | null;
      remedy: string | null;
      remedyFiles: Array<string> | null;
      remedyUser: string | null;
      remedyTime: string | null;
      reviewOpinion: string | null;
      reviewUser: string | null;
      reviewTime: string | null;
      version: number;
    };
    regulator: {
      id: number;
      regulatorName: string;
      divisionCode: string;
      divisionName: string;
      level: number;
      divisionId?: number | null;
      levelName?: 1 | 2 | 3 | null;
      parentId: number | null;
      principal: string | null;
      version: number;
    };
    repeatRule: {
      id: number;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      keyFields: string;
      userName: string | null;
      time: string;
      version: number;
    };
    role: {
      id: number;
      roleName: string | null;
      role: string | null;
      kind: 'regulator' | 'station' | 'inspection' | 'insurer' | 'vehicleUser' | 'manager' | null;
      divisionCode: string | null;
      divisionId?: number | null;
      divisionName?: string | null;
      landing: string | null;
      pages: Json | null;
      pageCount: number | null;
      position: number | null;
      isValid: boolean | null;
      isBuiltIn: boolean | null;
      isHeld: boolean | null;
      isAssignable: boolean | null;
      isEditable: boolean | null;
    };
    selfInspection: {
      id: number;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      checklistId: number;
      checklistName: string;
      items: Array<TreeNode>;
      failedCount: number | null;
      failedItems: string | null;
      photos: Array<string> | null;
      stepReason: string | null;
      frequency: 'daily' | 'weekly' | 'monthly';
      periodStart: string;
      periodEnd: string;
      state: 'due' | 'missed' | 'done' | 'late' | 'excused';
      standing?: 'due' | 'missed' | 'done' | 'late' | 'excused' | null;
      remedy: string | null;
      excuse: string | null;
      userName: string | null;
      time: string | null;
      returnReason: string | null;
      version: number;
    };
    sendUnit: {
      id: number;
      name: string;
      institutionId: number;
      institutionName?: string | null;
      creditCode: string | null;
      contact: string | null;
      phone: string | null;
      address: string | null;
      inspectionCount?: number | null;
      version: number;
    };
    serviceRule: {
      id: number;
      typeId: number;
      mediumId: number;
      typeName?: string | null;
      mediumName?: string | null;
      category?: 1 | 2 | 3 | null;
      inspectionYears: number;
      serviceYears: number;
      assessedYears: number | null;
      version: number;
    };
    signature: {
      id: number;
      userName: string | null;
      login: string | null;
      institutionId: number;
      institutionName?: string | null;
      picture: string;
      time: string;
      version: number;
    };
    spec: {
      id: number;
      name: string;
      otherNames: string | null;
      typeId: number;
      mediumId: number;
      typeName?: string | null;
      mediumName?: string | null;
      category?: 1 | 2 | 3 | null;
      volume: number | null;
      fillLimit: number | null;
      minTare: number | null;
      maxTare: number | null;
      workingPressure: number;
      version: number;
    };
    spotCheck: {
      id: number;
      cylinderBarcode: string;
      cylinderId: number;
      category?: 1 | 2 | 3 | null;
      regulatorId?: number | null;
      stepReason: string | null;
      stationId?: number | null;
      stationName?: string | null;
      serialNumber?: string | null;
      approver?: string | null;
      drawId: number;
      drawUser?: string | null;
      drawTime?: string | null;
      state: 0 | 1 | 2 | 3;
      auditResult?: 1 | -1 | 0 | null;
      finding: string | null;
      photos: Array<string> | null;
      checkUser: string | null;
      checkTime: string | null;
      remedy: string | null;
      remedyTime: string | null;
      acceptTime: string | null;
      version: number;
    };
    spotDraw: {
      id: number;
      divisionCode: string;
      stationId: number | null;
      since: string | null;
      sampleSize: number;
      userName: string | null;
      time: string;
      version: number;
    };
    station: {
      id: number;
      name: string;
      stationCode: string;
      stationType: 1 | 2 | 3;
      category?: 1 | 2 | 3 | null;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      regulatorId?: number | null;
      address: string | null;
      legalPersion: string | null;
      phone: string | null;
      longitude: number | null;
      latitude: number | null;
      medium: string | null;
      licenceNo: string | null;
      licencePicture: string | null;
      sitePicture: string | null;
      voidCutOff: string | null;
      licenceExpiry: string | null;
      licenceWarningMonths: number | null;
      licenceMonth: string | null;
      licenceWarningStart: string | null;
      licenceState?: 'valid' | 'expiring' | 'expired' | 'unknown' | null;
      showsOwner: boolean;
      showsMaker: boolean;
      showsCodes: boolean;
      showsVehicle: boolean;
      showsFillings: boolean;
      showsInspections: boolean;
      showsInsurance: boolean | null;
      showsPictures: boolean;
      isValid: boolean;
      lastUploadTime?: string | null;
      silentDays?: number | null;
      version: number;
    };
    stationToken: {
      id: number;
      stationId: number;
      stationName?: string | null;
      regulatorId?: number | null;
      name: string | null;
      tokenHash: string | null;
      ending: string | null;
      state: 'active' | 'suspended' | 'revoked';
      userName: string | null;
      issueTime: string;
      useTime: string | null;
      revokeUser: string | null;
      revokeTime: string | null;
      version: number;
    };
    superviseProject: {
      id: number;
      bureauCode: string | null;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      publishUnit: string | null;
      publishTime: string;
      stepReason: string | null;
      name: string;
      content: string;
      deadline: string;
      documents: Array<string> | null;
      state: 'open' | 'overdue' | 'closed' | 'cancelled';
      standing?: 'open' | 'overdue' | 'closed' | 'cancelled' | null;
      taskCount: number;
      doneCount: number;
      progress: number;
      conclusion: string | null;
      closeTime: string | null;
      version: number;
    };
    superviseTask: {
      id: number;
      stepReason: string | null;
      projectId: number;
      projectName?: string | null;
      content?: string | null;
      projectDocuments?: Array<string> | null;
      publishUnit?: string | null;
      unitKind: 'station' | 'institution' | 'bureau';
      stationId: number | null;
      institutionId: number | null;
      bureauId: number | null;
      unitKey: string;
      unitName: string;
      divisionCode?: string | null;
      note: string | null;
      deadline: string;
      extendReason: string | null;
      state: 'open' | 'overdue' | 'replied' | 'returned' | 'accepted' | 'cancelled';
      standing?: 'open' | 'overdue' | 'replied' | 'returned' | 'accepted' | 'cancelled' | null;
      reply: string | null;
      documents: Array<string> | null;
      replyLogin: string | null;
      replyTime: string | null;
      opinion: string | null;
      version: number;
    };
    supervisionCheck: {
      id: number;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      checklistId: number;
      checklistName: string;
      items: Array<TreeNode>;
      failedCount: number | null;
      failedItems: string | null;
      photos: Array<string> | null;
      stepReason: string | null;
      bureauCode: string | null;
      checkNo: string;
      divisionCode: string;
      checkDate: string;
      inspectors: string;
      state: 0 | 1 | 2 | 3;
      standing?: 0 | 1 | 2 | 3 | -1 | null;
      openCount: number;
      finding: string | null;
      requirement: string | null;
      deadline: string | null;
      extendReason: string | null;
      remedy: string | null;
      remedyDocuments: Array<string> | null;
      remedyTime: string | null;
      wasLate: boolean | null;
      opinion: string | null;
      closeTime: string | null;
      rectification?: 'open' | 'overdue' | 'reported' | 'onTime' | 'late' | null;
      recordState: 'recorded' | 'voided';
      voidReason: string | null;
      version: number;
    };
    supervisionStep: {
      id: number;
      deed: string;
      details: Array<TreeNode> | null;
      documents: Array<string> | null;
      replaced: Array<TreeNode> | null;
      replacedDocuments: Array<string> | null;
      userName: string | null;
      time: string;
      stationId: number | null;
      bindingId: number | null;
      spotCheckId: number | null;
      amendmentId: number | null;
      transferId: number | null;
      exemptionId: number | null;
      vehiclePassId: number | null;
      certificateId: number | null;
      policyId: number | null;
      supervisionCheckId: number | null;
      annualAuditId: number | null;
      superviseTaskId: number | null;
      depositId: number | null;
      problemId: number | null;
      superviseProjectId: number | null;
      selfInspectionId: number | null;
      complaintId: number | null;
      warningId: number | null;
      feedbackId: number | null;
      version: number;
    };
    transfer: {
      id: number;
      cylinderBarcode: string;
      cylinderId: number;
      category?: 1 | 2 | 3 | null;
      regulatorId?: number | null;
      state: 'offered' | 'received' | 'approved' | 'declined' | 'rejected' | 'withdrawn';
      applyUser: string | null;
      applyLogin: string | null;
      applyTime: string | null;
      auditOpinion: string | null;
      auditUser: string | null;
      auditUnit: string | null;
      auditTime: string | null;
      stepReason: string | null;
      barcode?: string | null;
      spec?: string | null;
      condition?: 'valid' | 'overdueUninspected' | 'overdueUnscrapped' | 'scrapped' | null;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      receiverId: number;
      receiverName?: string | null;
      reason: string | null;
      documents: Array<string> | null;
      receiveUser: string | null;
      receiveLogin: string | null;
      receiveTime: string | null;
      time: string | null;
      version: number;
    };
    unionMember: {
      id: number;
      unionName: string;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      state: 'active' | 'ended';
      joinTime: string;
      userName: string | null;
      leaveTime: string | null;
      version: number;
    };
    valve: {
      id: number;
      cylinderBarcode: string;
      cylinderId: number;
      category?: 1 | 2 | 3 | null;
      stationId?: number | null;
      stationName?: string | null;
      regulatorId?: number | null;
      valveNo: string;
      model: string | null;
      makerName: string | null;
      isRetaining: boolean;
      fitDate: string;
      replaceDate: string | null;
      state?: 'fitted' | 'replaced' | null;
      recordMan: string | null;
      version: number;
    };
    valveMaker: {
      id: number;
      name: string;
      licenceNo: string | null;
      typeCount?: number | null;
      version: number;
    };
    valveType: {
      id: number;
      name: string;
      makerId: number;
      makerName?: string | null;
      workingPressure: number | null;
      version: number;
    };
    vehiclePass: {
      id: number;
      state: 0 | 1 | 2 | 3 | 4;
      applyUser: string | null;
      applyLogin: string | null;
      applyTime: string | null;
      auditOpinion: string | null;
      auditUser: string | null;
      auditUnit: string | null;
      auditTime: string | null;
      endReason: string | null;
      endUser: string | null;
      endTime: string | null;
      validity?: 'upcoming' | 'valid' | 'expiring' | 'expired' | null;
      endSeenTime: string | null;
      stepReason: string | null;
      expiry: string;
      reason: string;
      documents: Array<string> | null;
      plateNum: string;
      stationId: number;
      stationName?: string | null;
      divisionCode: string;
      areaName?: string | null;
      regulatorId?: number | null;
      certificateNo: string | null;
      version: number;
    };
    vehicleType: {
      id: number;
      name: string;
      version: number;
    };
    vendor: {
      id: number;
      vendorName: string;
      seal: string | null;
      licenceNo: string | null;
      needsReview: boolean;
      version: number;
    };
    vessel: {
      id: number;
      vesselCode: string;
      kind: 'tankTruck' | 'tubeTrailer' | 'tankContainer';
      plateNum: string | null;
      departmentId: number;
      departmentName?: string | null;
      partyCode: string | null;
      divisionCode: string;
      regulatorId?: number | null;
      institutionId: number | null;
      institutionName?: string | null;
      mediumId: number;
      mediumName?: string | null;
      makerName: string | null;
      serialNumber: string | null;
      volume: number | null;
      workingPressure: number;
      selfWeight: number | null;
      fillLimit: number | null;
      makeDate: string;
      serviceYears: number;
      periodicYears: number;
      lastAnnualDate: string | null;
      lastPeriodicDate: string | null;
      nextAnnualDate: string;
      nextPeriodicDate: string;
      scrapDate: string;
      status: 0 | 7 | 2;
      statusReason: string | null;
      due?: 'overdue' | 'near' | 'fine' | null;
      version: number;
    };
    vesselCheck: {
      id: number;
      state: 'recorded' | 'voided';
      voidReason: string | null;
      voidUser: string | null;
      voidTime: string | null;
      restoreReason: string | null;
      vesselCode: string;
      vesselId: number | null;
      plateNum?: string | null;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      insertTime: string;
      stage: 'before' | 'after';
      time: string;
      passed: boolean;
      papers: boolean | null;
      fittings: boolean | null;
      tightness: boolean | null;
      press: number | null;
      operatorName: string | null;
      version: number;
    };
    vesselCrew: {
      id: number;
      validity?: 'upcoming' | 'valid' | 'expiring' | 'expired' | null;
      name: string;
      duty: 'driver' | 'escort';
      departmentId: number;
      departmentName?: string | null;
      phone: string | null;
      certificateNo: string;
      expiry: string;
      isValid: boolean;
      version: number;
    };
    vesselFilling: {
      id: number;
      state: 'recorded' | 'voided';
      voidReason: string | null;
      voidUser: string | null;
      voidTime: string | null;
      restoreReason: string | null;
      vesselCode: string;
      vesselId: number | null;
      plateNum?: string | null;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      regulatorId?: number | null;
      insertTime: string;
      beginTime: string;
      mediumName: string | null;
      beginWeight: number | null;
      endWeight: number | null;
      fillingWeight: number | null;
      fillingPressure: number | null;
      operatorName: string | null;
      driverName: string | null;
      escortName: string | null;
      verdicts: Array<
        | 'noArchive'
        | 'scrapped'
        | 'expired'
        | 'notInUse'
        | 'specDiffer'
        | 'overWeight'
        | 'noLimit'
        | 'overPressure'
        | 'noBeforeCheck'
        | 'failedCheck'
        | 'licenceExpired'
        | 'unlicensedMedium'
        | 'badReading'
      >;
      fillLimit: number | null;
      excessWeight: number | null;
      version: number;
    };
    vesselInspection: {
      id: number;
      state: 'recorded' | 'voided';
      voidReason: string | null;
      voidUser: string | null;
      voidTime: string | null;
      vesselCode: string;
      vesselId: number;
      plateNum?: string | null;
      departmentName?: string | null;
      institutionId: number;
      institutionName?: string | null;
      inspectionType: 'annual' | 'periodic';
      inspectionDay: string;
      reportCode: string;
      result: 1 | -1;
      remark: string | null;
      documents: Array<string> | null;
      recordUser: string | null;
      recordTime: string | null;
      priorDate: string | null;
      priorStatus: 0 | 7 | 2 | null;
      version: number;
    };
    vesselLicence: {
      id: number;
      validity?: 'upcoming' | 'valid' | 'expiring' | 'expired' | null;
      stationId: number;
      stationName?: string | null;
      areaName?: string | null;
      address?: string | null;
      regulatorId?: number | null;
      licenceNo: string;
      medium: string | null;
      signDate: string;
      expiry: string;
      version: number;
    };
    warning: {
      id: number;
      stationId: number;
      stationName?: string | null;
      divisionCode: string;
      divisionId?: number | null;
      divisionName?: string | null;
      regulatorId?: number | null;
      stepReason: string | null;
      warningNo: string;
      kind: 'clonedTag' | 'tooFast' | 'uniformWeights' | 'bulkChecks' | 'offBaseline';
      state: 'open' | 'confirmed' | 'filed' | 'dismissed';
      time: string;
      fingerprint: string;
      week: string;
      reason: string;
      grounds: Array<TreeNode>;
      hasFillings?: boolean | null;
      hasChecks?: boolean | null;
      hasSteps?: boolean | null;
      opinion: string | null;
      decideUser: string | null;
      decideTime: string | null;
      problemId: number | null;
      problemState?: 'rectifying' | 'reported' | 'closed' | 'cancelled' | null;
      version: number;
    };
    warningEvidence: {
      id: number;
      warningId: number;
      fillingId: number | null;
      beginTime?: string | null;
      stationName?: string | null;
      cylinderBarcode?: string | null;
      balance?: string | null;
      fillingSeconds?: number | null;
      fillingWeight?: number | null;
      endWeight?: number | null;
      verdicts?: Array<
        | 'noArchive'
        | 'scrapped'
        | 'expired'
        | 'notInUse'
        | 'blacklisted'
        | 'thirdParty'
        | 'specDiffer'
        | 'overWeight'
        | 'noLimit'
        | 'overPressure'
        | 'lessFilling'
        | 'noBeforeCheck'
        | 'failedCheck'
        | 'tooFrequent'
        | 'noCertificate'
        | 'licenceExpired'
        | 'unlicensedMedium'
        | 'badReading'
        | 'locked'
      > | null;
      insertTime?: string | null;
      voidTime?: string | null;
      fillingGuid?: string | null;
      checkId: number | null;
      checkTime?: string | null;
      checkBarcode?: string | null;
      stage?: 'before' | 'after' | null;
      passed?: boolean | null;
      operatorName?: string | null;
      checkGuid?: string | null;
      version: number;
    };
    warningScan: {
      id: number;
      time: string;
      userName: string | null;
      lastFillingId: number | null;
      lastCheckId: number | null;
      version: number;
    };
  }
}
